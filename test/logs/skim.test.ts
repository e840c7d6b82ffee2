/** A line that is skimmed gives the numbers that it gives when all its text is built. */
import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { range } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { skimLine } from '../../src/logs/read/skim';
import { agent, lines, open, user } from './logFiles';
import { bothWays } from './skimming';

const encoded = (text: string) => new TextEncoder().encode(text);
/** As Python writes it, with spaces and with escapes for all but ASCII. */
const asPython = (value) =>
  JSON.stringify(value, null, 1)
    .replace(/\n */g, ' ')
    .replace(/[^ -~]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
const writer = fc.constantFrom((value) => JSON.stringify(value), asPython);

test('the scanner takes a line only if a strict decoder and JSON.parse do, and gives what they give', () => {
  const unit = fc.constantFrom(...'ab "\\/\n\t<:é→한😀ก\u{10ffff}', '\ud800');
  const text = fc.oneof(
    fc.string({ unit, minLength: 115, maxLength: 150, size: 'max' }),
    fc.string({ unit }),
  );
  const value = fc.dictionary(text, fc.oneof(fc.integer(), text, fc.array(text, { maxLength: 2 })), {
    maxKeys: 3,
    noNullPrototype: true,
  });
  const byte = fc.constantFrom(
    0,
    9,
    0x22,
    0x5c,
    0x67,
    0x75,
    0x80,
    0x9f,
    0xa0,
    0xc0,
    0xc3,
    0xe0,
    0xed,
    0xf0,
    0xf4,
    0xf5,
  );
  const parsed = (bytes) => {
    try {
      return isUtf8(bytes) ? JSON.parse(Buffer.from(bytes).toString()) : undefined;
    } catch {
      return undefined;
    }
  };
  fc.assert(
    fc.property(value, writer, fc.option(fc.tuple(fc.nat(), byte)), (given, write, spoilt) => {
      const bytes = encoded(write(given));
      if (spoilt) bytes[spoilt[0] % bytes.length] = spoilt[1];
      expect(skimLine(bytes, () => {})?.row).toEqual(parsed(bytes));
    }),
    { numRuns: 1000 },
  );
});

const around = (middle: number[]) =>
  Uint8Array.from([...encoded(`{"dropped":"${'a'.repeat(130)}`), ...middle, ...encoded('"}')]);
const drop = (row) => delete row.dropped;

test.each([
  ['a lone continuation', [0x80]],
  ['two bytes for ASCII', [0xc1, 0xbf]],
  ['a character that is cut off', [0xe2, 0x86]],
  ['three bytes where two would do', [0xe0, 0x9f, 0xbf]],
  ['a surrogate', [0xed, 0xa0, 0x80]],
  ['four bytes where three would do', [0xf0, 0x8f, 0xbf, 0xbf]],
  ['four bytes that are cut off', [0xf0, 0x9f, 0x98, 0x61]],
  ['a number past the last character', [0xf4, 0x90, 0x80, 0x80]],
  ['a byte that UTF-8 never has', [0xf5, 0x80, 0x80, 0x80]],
  ['a raw tab', [9]],
  ['an unknown escape', [...encoded('\\x41')]],
  ['an escape with a letter that is no digit', [...encoded('\\u00g0')]],
])('a text that is never built is still refused for %s', (_, middle) => {
  expect(skimLine(around([0x61]), drop)!.row).toEqual({});
  expect(skimLine(around(middle), drop)).toBeUndefined();
});

test('a text that looks like a mark is left to the parser', () => {
  for (const mark of ['\x7f@@@@', '\\u007f@@@@'])
    expect(skimLine(encoded(`{"a":"${'a'.repeat(130)}","b":"${mark}"}`), () => {})).toBeUndefined();
});

const LONG = 'Let me look at the file, and then at its tests. '.repeat(3);
const LOOP = 'It is the same, again and again and again. '.repeat(6);
/** Few enough that replies repeat, in all the ways that a reader takes for the same reply. */
const text = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.constantFrom('a', 'b', 'naïve', '→ 😀😀', 'a little more').map((end) => LONG + end),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(
      'yes',
      '',
      `<think>so</think> ${LONG}a`,
      `{"a":"${LONG}\\u00e9"}`,
      `{"a":"${LONG}é"}`,
      LOOP,
    ),
  },
);
const rarely = (...values) => fc.oneof({ weight: 9, arbitrary: fc.constant({}) }, fc.constantFrom(...values));
const call = { function: { name: 'ls', arguments: '{}' } };
const message = fc
  .tuple(
    fc.constantFrom('assistant', 'assistant', 'assistant', 'user', 'tool', 'system'),
    text,
    rarely(
      { tool_calls: null },
      { tool_calls: [call] },
      { weight: 0 },
      { role: 'Assistant' },
      { type: 'reasoning' },
      { content: [{ type: 'tool_result', content: 'x' }] },
    ),
  )
  .map(([role, content, more]) => ({ role, content, ...more }));
const messages = fc.array(message, { minLength: 1, maxLength: 7 });
const turn = fc
  .tuple(text, text, rarely({ mask: 0 }, { position: 1 }, { kind: 'update' }, { tokens: 3 }, { reward: 1 }))
  .map(([observation, action, more]) => ({ observation, action, ...more }));
const turns = fc.array(turn, { maxLength: 5 });
const OWN = { format: 'credit-lab-rollout', group: 1 };

const KINDS = {
  chat: messages.map((list) => ({ messages: list })),
  ShareGPT: messages.map((list) => ({
    conversations: list.map(({ role, content }) => ({
      from: role === 'assistant' ? 'gpt' : 'human',
      value: content,
    })),
  })),
  'a batch with its prompt': messages.map((list) => ({
    messages: list,
    completions: ['a', 'b'],
    rewards: [0, 1],
  })),
  verifiers: fc
    .tuple(text, messages)
    .map(([asked, completion]) => ({ example_id: 1, prompt: [user(asked)], completion })),
  'own, flat': turns.map((list) => ({ ...OWN, turns: list })),
  'own, by episode': fc
    .array(turns, { minLength: 1, maxLength: 2 })
    .map((lists) => ({ ...OWN, episodes: lists.map((own) => ({ turns: own })) })),
};

test.each(Object.entries(KINDS))('%s: skimming changes nothing that is kept', (_, kind) => {
  const beside = rarely(
    { 'Rollout ID': 'r' },
    { turn: 0 },
    { reward: [0, 1] },
    { completion_tokens: 90 },
    { advantage: 1 },
    { rollouts: [{ score: 1, trace_id: 2 }] },
  );
  const columns = rarely(
    { group: 'Messages[-2].content' },
    { rollout: 'reward' },
    { group: 'turns.1.observation' },
    { group: 'completion' },
  );
  fc.assert(
    fc.property(kind, beside, columns, writer, (row, more, picked, write) => {
      const { skimmed, whole } = bothWays([write({ reward: 1, ...row, ...more })], picked);
      expect(skimmed).toEqual(whole);
    }),
    { numRuns: 400 },
  );
});

test('of a long dialogue only the prompt and the last reply become text, and the rest is read when asked for', async () => {
  const told = (row) =>
    range(6).flatMap((turn) => [user(`output ${row} `.repeat(150)), agent('é'.repeat(400 + 4 * turn))]);
  const file = lines(range(600).map((row) => ({ group: row >> 1, reward: row % 2, messages: told(row) })));
  const parse = vi.spyOn(JSON, 'parse');
  const log = await open({ 'log.jsonl': file });
  const built = parse.mock.calls.reduce((total, [given]) => total + given.length, 0);
  parse.mockRestore();
  // The first 2 of its 9 MB are parsed whole, to choose the format. Of the others, a fifth is left.
  expect(built / file.length).toBeLessThan(2 / 9 + 7 / 9 / 4);
  expect(turnsOf(log.groups[299].rollouts[1]).map(({ tokens }) => tokens)).toEqual([
    100, 101, 102, 103, 104, 105,
  ]);
  const [{ rollouts }] = await log.withText([299]);
  expect(turnsOf(rollouts[1])[2]).toMatchObject({
    observation: 'output 599 '.repeat(150),
    action: 'é'.repeat(408),
  });
});

test.each([
  { messages: [user('a'), agent(LOOP), user('b'), agent(LONG, { weight: 0 })] },
  { ...OWN, turns: [{ action: LOOP }, { action: LONG, mask: 0 }] },
  { ...OWN, turns: [{ action: LOOP }, { action: LONG, position: 1 }] },
])('a loop is found in the last reply that counts, though another follows (%#)', (row) => {
  const [{ pieces }] = bothWays([JSON.stringify({ reward: 0, ...row })]).skimmed;
  expect(pieces[0].rollout.episodes[0].repeats).toBe(true);
});
