import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { wordsOf } from '../../src/policies/language/tokenizer';

const load = (name, options = {}) =>
  ENVIRONMENTS[name].load(ENVIRONMENTS[name].options.parse(options), { brief: true });
const contextAt = (turn, { stepLimit }) => ({ turn, stepLimit, mustAnswer: turn === stepLimit - 1 });

/** The opening, then each observation and the closing that these replies meet. */
function told(world, task, replies, note?) {
  const { brief } = world;
  const game = world.start(task);
  const lines = [brief.opening(game.observe(), note)];
  for (const [turn, reply] of replies.entries()) {
    lines.push(brief.observation(game.observe(), contextAt(turn, world)));
    const { stop } = game.step(brief.parse(reply, game.observe()));
    if (stop) return [...lines, brief.closing(game.observe(), stop)];
  }
  return lines;
}

test('the lake, by hand', async () => {
  const world = await load('lake');
  // P _ O
  // _ _ _
  // O G _
  const holes = range(9).map((cell) => cell === 2 || cell === 6);
  const task = { map: { side: 3, holes, start: 0, goal: 7 }, mapping: [3, 2, 1, 0] };
  const note = world.brief.readNote('1 ? 2 right 3 ? 4 up', world.start(task).observe());
  expect(note.map(({ text }) => text)).toEqual(['Direction 2 moves right', 'Direction 4 moves up']);
  expect(told(world, task, ['up 1', 'left 2', ' 3', 'I will go on.\nDown 3\n'], note)).toEqual([
    'lake note 1 ? 2 right 3 ? 4 up',
    'edge ice ice edge goal:down-right',
    'went:nowhere edge ice ice edge goal:down-right',
    'went:right ice ice hole edge goal:down',
    'went:down ice goal ice ice goal:down',
    'went:down won',
  ]);
  for (const reply of ['', 'left', '5', '1 2', 'left left 1']) expect(world.brief.parse(reply)).toBeNull();
  for (const text of ['', '1 ? 2 ? 3 ?', '2 ? 1 ? 3 ? 4 ?', '1 ice 2 ? 3 ? 4 ?'])
    expect(world.brief.readNote(text)).toBeNull();
});

test('alchemy, by hand', async () => {
  const world = await load('alchemy');
  const elements = ['a1', 'a2', 'b1', 'c1'].map((name) => ({ name, tier: 'abc'.indexOf(name[0]) }));
  const recipes = [
    { first: 0, second: 1, product: 2 },
    { first: 2, second: 2, product: 3 },
  ];
  const task = { graph: { elements, recipes, targets: [2, 3] }, target: 3, stock: null };
  const read = (text) => world.brief.readNote(text, world.start(task).observe());
  expect(read('b1 a2 a1 c1 ?').map(({ text }) => text)).toEqual(['a1 + a2 makes b1']);
  expect(told(world, task, ['c1 b1 b1', 'a1 a1', 'b1 a2 a1', 'b1 b1'], read('b1 a2 a1 c1 ?'))).toEqual([
    'alchemy a1 a2 b1 c1 note b1 a1 a2 c1 ?',
    'want:c1',
    'not-held want:c1',
    'made:nothing want:c1',
    'made:b1 want:c1',
    'made:c1 won',
  ]);
  for (const text of ['b1 a1', 'c1 a1 a2', 'b1 a1 b1', 'b2 ?', 'b1 a1 a3']) expect(read(text)).toBeNull();
});

test('numbers, by hand', async () => {
  const task = { digits: 3, symbols: '123456', secret: '162', opening: '413' };
  expect(
    told(await load('numbers', { symbols: 6, turns: 4 }), task, [
      'ask 6 2 1',
      'ask 1 1 2',
      '1 6 2',
      'answer 1 6 2',
    ]),
  ).toEqual(['numbers 3-of-6', 'guess 4 1 3 gives 0A1B', '0A3B', 'invalid', 'invalid now', 'right']);
});

test('circuits, by hand', async () => {
  const pool = [
    { text: '(not x0) and x1', table: [0, 0, 1, 1, 0, 0, 0, 0] },
    { text: 'not x2', table: [1, 0, 1, 0, 1, 0, 1, 0] },
  ];
  const world = await load('circuits');
  const task = { pool, hidden: [1, 0] };
  expect(told(world, task, ['ask A011', 'ask B011', 'ask C011', 'answer !x2 !x0&x1'])).toEqual([
    'circuits !x0&x1 !x2',
    'find:AB',
    'A011=0',
    'B011=1',
    'invalid',
    'right',
  ]);
  expect(told(world, task, ['answer !x2 x1']).at(-1)).toBe('wrong');
});

test('faults, by hand', async () => {
  const task = { kinds: ['wire', 'capacitor', 'resistor', 'wire'], broken: 1 };
  const replies = [
    'volts',
    'capacitor must be the fault ohms',
    'wire',
    'I will try again.\nFarads',
    'answer 2',
  ];
  expect(told(await load('faults', { turns: 5 }), task, replies)).toEqual([
    'faults',
    'wire',
    '1:ok capacitor',
    '2:nothing capacitor',
    'invalid',
    '2:broken capacitor now',
    'right',
  ]);
});

describe.each([
  ['lake', {}],
  ['lake', { level: 'hard' }],
  ['alchemy', {}],
  ['alchemy', { level: 'hard' }],
  ['numbers', {}],
  ['numbers', { paperSet: true }],
  ['circuits', {}],
  ['faults', {}],
  ['island', {}],
  ['circuits', { pool: 30, hidden: 4 }],
])('%s %j', (name, options) => {
  test('whatever is replied, it shows only its own words, and no more of them than it says', async () => {
    const world = await load(name, options);
    const { words, longest, choices } = world.brief;
    const babble = fc.array(fc.constantFrom(...words), { maxLength: 4 }).map((some) => some.join(' '));
    fc.assert(
      fc.property(
        fc.nat(),
        fc.array(fc.oneof(babble, { arbitrary: fc.constant(null), weight: 6 }), {
          maxLength: world.stepLimit,
        }),
        (seed, babbled) => {
          const rng = new Rng(seed);
          const [task] = world.createTasks(rng, 1, 'train');
          const first = world.start(task).observe();
          const replies = babbled.map((reply) => reply ?? rng.pick(choices(first))?.reply ?? '');
          const note = world.claims && [
            ...new Map(rng.shuffled(world.claims(first)).map((claim) => [claim.subject, claim])).values(),
          ];
          const [opening, start = [], ...later] = told(world, task, replies, note).map(wordsOf);
          expect([opening, start, ...later].flat().filter((word) => !words.includes(word))).toEqual([]);
          expect(opening.length + start.length).toBeLessThanOrEqual(longest.opening + longest.observation);
          for (const line of later) expect(line.length).toBeLessThanOrEqual(longest.observation);
          if (note)
            expect(new Set(world.brief.readNote(opening.join(' ').split('note ')[1], first))).toEqual(
              new Set(note),
            );
        },
      ),
      { numRuns: 300 },
    );
  });

  test('hidden state does not reach the text', async () => {
    const world = await load(name, options);
    const { twin } = (await import(`./${name}.fixture.ts`)).default;
    const rng = new Rng(1);
    for (const task of range(30).flatMap(() => world.createTasks(rng, 1, 'train')))
      expect(told(world, twin(task, rng), ['']).slice(0, 2)).toEqual(told(world, task, ['']).slice(0, 2));
  });
});
