import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors';
import { openFiles } from '../../src/logs/inspect/open';
import { parseJson } from '../../src/logs/read/json';
import { groupSchema, storedGroup } from '../../src/core/rolloutSchema';
import { agent, firstTurns, lines, read, rewardsOf, user } from './logFiles';

const verl = (score, output = '"a"') => `{"input": "q", "output": ${output}, "score": ${score}, "step": 1}`;

test('a missing reward is unscored, never 0', async () => {
  const scores = [
    'null',
    '""',
    '" "',
    'NaN',
    '-Infinity',
    '"high"',
    '[]',
    '{}',
    '1e999',
    '"0x10"',
    '0',
    '"-1.5e0"',
    'false',
  ];
  const file = [...scores.map((score) => verl(score)), '{"input": "q", "output": "a", "step": 1}'].join('\n');
  expect(rewardsOf(await read({ a: file }))).toEqual([[...Array(10).fill(null), 0, -1.5, 0, null]]);
});

test('a BOM, CRLF, blank lines and torn lines load, and what was skipped is reported by line', async () => {
  const file = `\uFEFF${verl(1, '"NaN \\" Infinity\u2028 \\\\"')}\r\n\r\n{"input": "q\r\n7\r\n{"note": 1}\r\n${verl(0)}\r\n${verl(1).slice(0, 20)}`;
  const log = await read({ 'a.jsonl': file });
  expect(rewardsOf(log)).toEqual([[1, 0]]);
  expect(firstTurns(log)[0].action).toBe('NaN " Infinity\u2028 \\');
  expect(log.warnings.slice(0, -1)).toEqual([
    'a.jsonl, line 3: skipped, as it is not valid JSON.',
    'a.jsonl, line 4: skipped, as it is not a JSON object.',
    'a.jsonl, line 5: skipped, as it has no "input".',
    'a.jsonl, line 7: skipped, as it is cut off.',
  ]);
});

test.each([
  ['a.jsonl', ' \n', /is empty/],
  ['a.json', '[{"task_id": 0, "traj": [', /not valid JSON, or it is cut off/],
  ['a.json', '[]', /no records/],
  ['a.txt', 'Dear diary', /not JSON, JSONL or parquet/],
  ['a.jsonl', '\x1f\x8b\0\0', /not UTF-8/],
  ['a.parquet', 'PAR1 torn', /parquet file cannot be read/],
  ['a.jsonl', `${verl(1)}\n{"prompt": [], "completion": [], "reward": 1}`, /ambiguous.*verl and verifiers/],
  ['a.json', '['.repeat(5e6), /nests more than 128/],
  ['a.jsonl', `${verl(1)}\n${verl(1, '['.repeat(1e5) + ']'.repeat(1e5))}`, /Line 2: It nests/],
])('%s is refused with its cause (%#)', async (path, content, cause) => {
  await expect(read({ [path]: content })).rejects.toThrow(cause);
});

test('more than 1 TB is refused before any of it is read', async () => {
  const blob = { size: 2 ** 39 + 1 };
  await expect(
    openFiles([
      { path: 'a', blob },
      { path: 'b', blob },
    ]),
  ).rejects.toThrow(/At most 1 TB/);
});

test('one unreadable file among several is reported, and the rest load', async () => {
  const log = await read({ 'metadata.json': '{"model": "m"}', '1.jsonl': verl(1) });
  expect(rewardsOf(log)).toEqual([[1]]);
  expect(log.warnings[0]).toMatch(/^metadata.json was skipped. Its format is unknown/);
});

test('valid JSON parses as JSON.parse does', () => {
  fc.assert(fc.property(fc.json(), (text) => void expect(parseJson(text)).toEqual(JSON.parse(text))));
});

const messages = [
  user('q'),
  agent('a', { tool_calls: [{ function: { name: 'f', arguments: '{}' } }] }),
  { role: 'tool', content: 'r' },
];
const RECORDS = {
  verl: { input: 'q', output: 'a\nuser\nb\nassistant\nc', score: 1, step: 1, uid: 'p_0_0' },
  trl: { step: 1, prompt: 'q', completion: 'a', correct: 1, advantage: 0 },
  verifiers: { example_id: 0, prompt: messages, completion: messages, reward: 1 },
  'verifiers-v1': {
    task: { key: 'k' },
    traces: [
      {
        rewards: { a: { score: 1, weight: 1 } },
        nodes: [{ message: agent('a'), sampled: true, mask: [true], advantages: [1] }],
      },
    ],
  },
  art: {
    trajectories: [
      { reward: 1, messages_and_choices: [...messages, { finish_reason: 'stop', message: agent('b') }] },
    ],
  },
  'tau-bench': { task_id: 0, trial: 0, reward: 1, info: {}, traj: messages },
  'tau2-bench': { simulations: [{ task_id: 't', reward_info: { reward: 1 }, messages }] },
  atif: {
    schema_version: 'ATIF-v1.7',
    steps: [
      {
        source: 'agent',
        message: 'a',
        observation: { results: [{ content: 'r' }] },
        metrics: { completion_tokens: 3 },
      },
    ],
  },
  chat: { messages, reward: 1, step: 2, group: 'g' },
  table: { question: 'q', response: 'a', score: 1 },
  'credit-lab': {
    format: 'credit-lab-rollout',
    group: 'g',
    reward: 1,
    stop: 'success',
    turns: [{ action: 'a', reward: { x: 1 }, tokens: 2, position: 0, mask: 1 }],
  },
};

async function expectResultOrNamedError(files) {
  const outcome = await read(files).catch((error) => error);
  if (outcome instanceof InputError) return;
  if (outcome instanceof Error) throw outcome;
  for (const group of outcome.groups) groupSchema.parse(storedGroup(group));
  for (const reward of rewardsOf(outcome).flat())
    expect(reward === null || Number.isFinite(reward)).toBe(true);
}

function pathsIn(value, path = []) {
  const inner =
    typeof value === 'object' ? Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key])) : [];
  return path.length > 0 ? [path, ...inner] : inner;
}

const oddValues = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, -1, '__proto__', 'constructor', [null], { toString: 1 }, [[]]),
);

test.each(Object.entries(RECORDS))(
  '%s: any field replaced by anything gives a result or a named error',
  async (format, record) => {
    expect((await read({ 'a.jsonl': [record] })).format).toBe(format);
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...pathsIn(record)), oddValues, fc.boolean(), (path, value, alone) => {
        const damaged = JSON.parse(JSON.stringify(record));
        path.slice(0, -1).reduce((node, key) => node[key], damaged)[path.at(-1)] = value;
        return expectResultOrNamedError({ 'a.jsonl': alone ? [damaged] : [damaged, record] });
      }),
      { numRuns: 250 },
    );
  },
);

const encode = (text) => new TextEncoder().encode(text);
const columnData = Object.entries(RECORDS.trl).map(([name, value]) => ({ name, data: [value, value] }));

test.each([
  ['a.jsonl', encode(lines(Object.values(RECORDS)))],
  ['a.json', encode(JSON.stringify([RECORDS['tau-bench']], null, 1))],
  ['a.csv', encode('step,prompt,completion,x,advantage\n1,"a\nb",c,1,0.7\n1,"a\nb",d,0,-0.7\n')],
  ['a.parquet', new Uint8Array(parquetWriteBuffer({ columnData }))],
])('%s: cut or overwritten bytes give a result or a named error', async (path, bytes) => {
  const place = fc.nat(bytes.length - 1);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 }),
      fc.option(place, { freq: 2 }),
      (changes, end) => {
        const damaged = bytes.slice(0, end ?? undefined);
        for (const [index, byte] of changes) damaged[index] = byte;
        return expectResultOrNamedError({ [path]: damaged });
      },
    ),
    { numRuns: 300 },
  );
});

test('a gzipped log with one changed digit is refused, in whichever member it lies', async () => {
  // Level 0 stores the text as it is.
  const members = [1, 2, 3].map((score) => gzipSync(`${verl(score)}\n`, { level: 0 }));
  expect(rewardsOf(await read({ 'a.jsonl.gz': Buffer.concat(members) }))).toEqual([[1, 2, 3]]);
  for (const score of [1, 2, 3]) {
    const bytes = Buffer.concat(members);
    bytes.write('7', bytes.indexOf(`"score": ${score}`) + 9);
    await expect(read({ 'a.jsonl.gz': bytes })).rejects.toThrow(/a.jsonl.gz.*does not match its checksum/);
  }
});

test('a gzipped log that is cut off anywhere keeps its whole lines', async () => {
  const bytes = Buffer.concat([1, 2].map((score) => gzipSync(`${verl(score)}\n`)));
  for (let end = Math.ceil(bytes.length / 2); end < bytes.length; end++)
    expect(rewardsOf(await read({ 'a.jsonl.gz': bytes.subarray(0, end) }))[0][0]).toBe(1);
});
