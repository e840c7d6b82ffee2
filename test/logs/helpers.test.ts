/** A log reads the same however it is cut up, and whoever parses the parts. */
import { isUtf8 } from 'node:buffer';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { gzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { LogReader } from '../../src/logs/read';
import { plainContent } from '../../src/logs/read/containers/content';
import { jsonLines } from '../../src/logs/read/containers/lines';
import { parseBytes } from '../../src/logs/read/json';
import { HELPER } from '../../src/logs/read/helper';
import { helperCount, Team, type Hire, type Jobs } from '../../src/logs/read/team';
import { creditLab, scratchFolder } from '../cli/run';
import { agent, lines, user } from './logFiles';

/** Helpers in this thread. As between threads, all is copied and the bytes are given away. Every `failing`th job fails. */
function helpers(count: number, failing = Infinity) {
  const seen = { jobs: 0, open: 0 };
  const call = (name: keyof Jobs) => async (job) => {
    const number = ++seen.jobs;
    const copy = structuredClone(job, { transfer: [(job.lines ?? job).bytes.buffer] });
    await new Promise((resume) => setTimeout(resume, number % 3));
    if (number % failing === 0) throw new Error('The helper died.');
    return structuredClone(await HELPER[name](copy));
  };
  const api = { readLines: call('readLines'), readFile: call('readFile') } as Jobs;
  const hire: Hire = () => range(count).map(() => (seen.open++, { api, close: () => void seen.open-- }));
  return { hire, seen };
}

const filesOf = (files: Record<string, string | Uint8Array>) =>
  Object.entries(files).map(([path, content]) => ({ path, blob: new Blob([content as BlobPart]) }));

/** All that can be seen of a log, or why it is refused. */
async function outcome(reader: LogReader, files: Record<string, string | Uint8Array>) {
  await reader.read(filesOf(files));
  try {
    const { format, groups, keys, warnings, doubts, columns, fields, idsOf, withText } = reader.log();
    const last = [...groups.keys()].slice(-40);
    return {
      format,
      keys,
      warnings,
      doubts,
      columns,
      fields,
      ids: last.map(idsOf),
      groups: last.map((at) => groups[at]),
      told: await withText(last),
    };
  } catch (error) {
    return { refusal: `${error}` };
  }
}

const reward = fc.oneof(fc.integer({ min: 0, max: 2 }), fc.constantFrom(null, 'oops', 0.25));
const text = fc.constantFrom('a', 'naïve →', '<think>so</think> b');

/** By kind: a record that opens the file, and those that follow. They have what a reader carries from one to the next. */
const KINDS: Record<string, [object, fc.Arbitrary<object>]> = {
  'fields that only later records fill': [
    { messages: [user('q'), agent('a')], reward: 1, step: null, group: null, task_id: null },
    fc.record(
      {
        messages: text.map((said) => [user('q'), agent(said)]),
        reward,
        step: fc.nat(2),
        group: fc.nat(2),
        task_id: fc.nat(2),
      },
      { requiredKeys: ['messages'] },
    ),
  ],
  'groups that are named after their row': [
    { scores: [1], tokens: [[1]], masks: [[1]] },
    fc.array(reward, { maxLength: 2 }).map((scores) => ({ scores, tokens: [], masks: [] })),
  ],
  'turns with rewards and advantages': [
    { format: 'credit-lab-rollout', group: 0, turns: [] },
    fc.record({
      format: fc.constant('credit-lab-rollout'),
      group: fc.nat(2),
      turns: fc.array(fc.record({ action: text, reward, advantage: fc.constantFrom('NaN', null, 1) }), {
        maxLength: 3,
      }),
    }),
  ],
};
const BAD = fc.constantFrom('', '\r', '   ', 'Traceback:', '{"cut": ', '[1]', '{"other": NaN}', '\uFEFF');
const PAD = ' '.repeat(2 ** 20);
/** Files are cut at each megabyte, so white space moves the cuts to any record. */
const padding = fc.constantFrom(0, 0, 2_500_000).map((length) => ' '.repeat(length));

test.each(Object.entries(KINDS))(
  'any split of a file gives the same log: %s',
  async (_, [opening, record]) => {
    // The first megabyte chooses the format, so it is the same in each split.
    const start = `${lines(range(100).map(() => opening))}${PAD}\n`;
    const line = fc.oneof({ weight: 4, arbitrary: record.map((row) => JSON.stringify(row)) }, BAD);
    let jobs = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(line, padding), { minLength: 6, maxLength: 14 }),
        fc.constantFrom('\n', '\r\n'),
        fc.integer({ min: 0, max: 3 }),
        fc.constantFrom(Infinity, 3),
        async (rest, lineEnd, count, failing) => {
          const { hire, seen } = helpers(count, failing);
          const whole = start + rest.map(([own]) => own).join(lineEnd);
          const split = start + rest.map(([own, space]) => space + own).join(lineEnd);
          expect(await outcome(new LogReader({ hire }), { 'log.jsonl': split })).toEqual(
            await outcome(new LogReader(), { 'log.jsonl': whole }),
          );
          expect(seen.open).toBe(0);
          jobs += seen.jobs;
        },
      ),
      { numRuns: 5 },
    );
    expect(jobs).toBeGreaterThan(0);
  },
);

const apart = (rows: object[]): string => rows.map((row) => JSON.stringify(row)).join(`\n${PAD}`);

test('a rollout whose turns lie in different parts is joined', async () => {
  const turnsOf = (task: number) =>
    range(7).map((turn) => ({ prompt: `q${task}${' a more'.repeat(turn)}`, completion: 'a', score: 1 }));
  const file = lines(range(15).flatMap(turnsOf)) + apart(turnsOf(15));
  const { hire, seen } = helpers(2);
  const { told } = await outcome(new LogReader({ hire }), { 'log.jsonl': file });
  expect(told!.map(({ rollouts }) => rollouts[0].episodes[0].turns.length)).toEqual(Array(16).fill(7));
  expect(seen.jobs).toBeGreaterThan(0);
});

test('a fault that a helper meets is told with its line', async () => {
  const start = lines(range(1000).map(() => ({ prompt: 'q', completion: 'a', score: 1 })));
  const file = new Uint8Array(
    await new Blob([start, PAD, '\n{"a": "', Uint8Array.of(0xe9), '"}\n']).arrayBuffer(),
  );
  const { refusal } = await outcome(new LogReader({ hire: helpers(1).hire }), { 'log.jsonl': file });
  expect(refusal).toContain('Line 1002: It is not UTF-8');
});

const rowsAt = (step: number, count = 2) =>
  range(count).map((at) => ({
    step,
    group: at >> 1,
    reward: at % 2,
    messages: [user('q'), agent(`é ${at}`)],
  }));
const encoded = (own: string): Uint8Array => new TextEncoder().encode(own);

const FILES = {
  'empty.jsonl': '',
  '1.jsonl': `\uFEFF${lines(rowsAt(1))}not JSON\n`,
  '2.jsonl.gz': gzipSync(encoded(lines(rowsAt(2)))),
  '3.jsonl.gz': gzipSync(encoded(lines(rowsAt(3, 400)))).slice(0, -200),
  '4.json': JSON.stringify(rowsAt(4), null, 1),
  '5.csv.gz': gzipSync(encoded('step;prompt;completion;score\r\n5;q;a;0,5\r\n5;q;b;1\r\n5;q\r\n')),
  'means.jsonl': lines(range(3).map((step) => ({ step, reward: step / 7 }))),
  'unknown.jsonl': lines([{ colour: 'red' }]),
  'job/task__1/agent/trajectory.json': JSON.stringify({
    schema_version: 'ATIF-v1',
    steps: [{ source: 'agent', message: 'a' }],
  }),
  'job/task__1/verifier/reward.txt': '1',
};

test('any files, in any order, give the same log with helpers', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(Object.entries(FILES), { minLength: 2 }),
      fc.integer({ min: 1, max: 3 }),
      fc.constantFrom(Infinity, 3),
      async (chosen, count, failing) => {
        const files = Object.fromEntries(chosen);
        expect(await outcome(new LogReader({ hire: helpers(count, failing).hire }), files)).toEqual(
          await outcome(new LogReader(), files),
        );
      },
    ),
    { numRuns: 15 },
  );
});

test('a file that a helper read is followed from where it stopped', async () => {
  const [first, grown] = [lines(rowsAt(1)), lines(rowsAt(2, 1004))];
  const { hire, seen } = helpers(1);
  const reader = new LogReader({ follows: true, hire });
  await reader.read(filesOf({ '1.jsonl': first, '2.jsonl': grown.slice(0, -150) }));
  const [kept] = reader.log().groups[1].rollouts;
  const files = { '1.jsonl': first, '2.jsonl': grown };
  expect(await outcome(reader, files)).toEqual(await outcome(new LogReader(), files));
  expect(reader.log().groups[1].rollouts[0]).toBe(kept);
  expect(seen.jobs).toBeGreaterThan(0);
});

test("the command's threads start, and change nothing", async () => {
  const path = join(scratchFolder(), 'log.jsonl');
  // Over the 32 MB at which a helper starts.
  writeFileSync(path, `${lines(rowsAt(1, 100))}${apart(rowsAt(2, 34))}\n{"torn`);
  const [one, two] = await Promise.all(
    ['1', '2'].map((count) => creditLab('inspect', path, '--workers', count)),
  );
  expect(two).toEqual(one);
  expect(two.stdout).toContain('134 rollouts in 67 groups');
  expect(two.stdout).toContain('line 135');
});

test('a line is what JSON.parse makes of it, whichever line came before', () => {
  const spoil = fc.option(fc.tuple(fc.nat(), fc.constantFrom(0x22, 0x5c, 0x09, 0x80, 0xc3, 0xe2, 0xff)));
  const value = fc.dictionary(
    fc.string(),
    fc.oneof(fc.integer(), fc.string(), fc.string({ unit: 'binary' })),
  );
  const attempt = (parse: () => unknown) => {
    try {
      return parse();
    } catch {
      return 'refused';
    }
  };
  fc.assert(
    fc.property(value, spoil, (given, spoilt) => {
      const bytes = encoded(JSON.stringify(given));
      if (spoilt) bytes[spoilt[0] % bytes.length] = spoilt[1];
      const expected = isUtf8(bytes) ? attempt(() => JSON.parse(Buffer.from(bytes).toString())) : 'refused';
      expect(attempt(() => parseBytes(bytes))).toEqual(expected);
    }),
    { numRuns: 300 },
  );
});

test('a small log, or one core, starts no helper', () => {
  expect([helperCount(20e6, 16), helperCount(2e9, 1), helperCount(2e9, 2), helperCount(2e9, 64)]).toEqual([
    0, 0, 1, 7,
  ]);
});

test('one long line does not enlarge the batches that follow it', async () => {
  const blob = new Blob([
    lines([{ text: 'a'.repeat(5e6) }, ...range(600).map(() => ({ text: 'a'.repeat(5e4) }))]),
  ]);
  const sizes = [];
  for await (const batch of jsonLines(
    plainContent({ path: 'a', blob }),
    { offset: 0, line: 1, lineEnd: 10 },
    false,
  ))
    sizes.push(Math.ceil(batch.lines.bytes.length / 2 ** 20));
  // It grows fourfold until the line fits, and goes by that line for one batch more.
  expect(sizes).toEqual([1, 4, 16, 16, 1, 1]);
});

test.each([
  [1, 8],
  [2 ** 25, 2],
  [Infinity, 0],
])('of items with %d bytes, %d are taken ahead of their turn', async (bytes, count) => {
  const begun = [];
  const team = new Team(HELPER, [], helpers(1).hire);
  await team
    .ahead(
      range(20),
      async (item) => begun.push(item),
      () => bytes,
    )
    .next();
  expect(begun).toEqual(range(count + 1));
});
