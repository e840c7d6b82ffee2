import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean, range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { checkClaims } from '../../src/envs/alchemy/claims';
import { createAlchemy } from '../../src/envs/alchemy/world';
import fixture from './alchemy.fixture';
import { claimsWith, menuOf, playActions, wins } from './play';

const easy = createAlchemy('easy');
const hard = createAlchemy('hard');
const sequencesOf = (world) => range(1000).map((seed) => world.createTasks(new Rng(seed), 4, 'train'));

// air + fire makes ash, and ash + ash makes gold.
const graph = {
  elements: [
    { name: 'air', tier: 0 },
    { name: 'fire', tier: 0 },
    { name: 'ash', tier: 1 },
    { name: 'gold', tier: 2 },
  ],
  recipes: [
    { first: 0, second: 1, product: 2 },
    { first: 2, second: 2, product: 3 },
  ],
  targets: [2, 3],
};
const unlimited = { graph, target: 3, stock: null };
const limited = { ...unlimited, stock: 2 };

describe('rules', () => {
  test('order and case do not matter, and success pays 1 − 0.1 · n / H', () => {
    const { step } = playActions(easy, unlimited, ['air + air', 'FIRE+Air', 'ash + ash']);
    expect(step).toEqual({ reward: expect.closeTo(0.9625), stop: 'success' });
  });

  test('what is not held wastes the round and uses nothing up', () => {
    for (const action of ['ash + air', 'lead + air']) {
      const { step, text } = playActions(hard, limited, [action]);
      expect(step.stop).toBeUndefined();
      expect(text).toBe(`Round 2 of 15. You do not hold ${action}.\nTarget: gold\nYou hold: air ×2, fire ×2`);
    }
  });

  test('limited materials are used up, so a pair of one element needs two copies', () => {
    expect(playActions(hard, limited, ['air + fire', 'ash + ash']).text).toContain('You do not hold');
    expect(playActions(hard, limited, ['air + fire', 'air + fire', 'ash + ash']).step.stop).toBe('success');
  });

  test('failed attempts use materials too, until no pair is left', () => {
    const { steps } = playActions(hard, limited, ['air + air', 'fire + fire']);
    expect(steps.map(({ stop }) => stop)).toEqual([undefined, 'failure']);
  });

  test.each(['air', 'air + fire + ash', 'air +', ''])('"%s" is a format error', (action) => {
    expect(playActions(easy, unlimited, [action]).step).toEqual({ reward: 0, stop: 'malformed' });
  });

  test('the rules name every element by tier', () => {
    const rules = easy.text.rules(easy.start(unlimited).observe());
    expect(rules).toContain('Tier 0: air, fire\nTier 1: ash\nTier 2: gold');
  });

  test('any text gets a reply from within the world', () => {
    const word = fc.oneof(fc.constantFrom('air', 'fire', 'ash', '__proto__'), fc.string({ unit: 'binary' }));
    const action = fc.oneof(
      word,
      fc.array(word, { maxLength: 3 }).map((words) => words.join('+')),
    );
    fc.assert(
      fc.property(
        fc.constantFrom(unlimited, limited),
        fc.array(action, { minLength: 1 }),
        (task, actions) => {
          const { step, text } = playActions(hard, task, actions);
          expect(step.stop === 'malformed' || /made|do not hold/.test(text)).toBe(true);
        },
      ),
      { numRuns: 500 },
    );
  });
});

describe.each([
  ['easy', easy],
  ['hard', hard],
])('%s tasks', (_, world) => {
  const sequences = sequencesOf(world);

  test('a solver wins every task of 1,000 sequences within the round limit', () => {
    expect(sequences.flat().filter((task) => !wins(world, task, fixture.winningReplies(task)))).toEqual([]);
  });

  test('a recipe takes real elements from the tier below, and a pair makes one thing at most', () => {
    const broken = sequences.filter(
      ([
        {
          graph: { elements, recipes, targets },
        },
      ]) => {
        const feeds = (input, product) =>
          elements[input].tier === elements[product].tier - 1 &&
          (elements[input].tier === 0 || targets.includes(input));
        const pairs = new Set(recipes.map(({ first, second }) => `${first} ${second}`));
        return (
          pairs.size < recipes.length ||
          !recipes.every(({ first, second, product }) => feeds(first, product) && feeds(second, product)) ||
          !elements.every(({ name }) => /^[a-z]{3,5}$/.test(name))
        );
      },
    );
    expect(broken).toEqual([]);
  });

  test('a sequence keeps its graph, and repeats a target only when all have been used', () => {
    for (const tasks of sequences) {
      expect(new Set(tasks.map((task) => task.graph)).size).toBe(1);
      expect(new Set(tasks.map((task) => task.target)).size).toBe(Math.min(4, tasks[0].graph.targets.length));
    }
  });
});

test("easy graphs have the shapes of the authors' generator, as often", () => {
  const shapes = sequencesOf(easy).map(([{ graph }]) =>
    range(graph.elements.at(-1).tier + 1)
      .map((tier) => graph.elements.filter((element) => element.tier === tier).length)
      .join('-'),
  );
  const eighths = { '4-2-1': 2, '4-2-1-1': 2, '3-2-1': 1, '3-2-1-1': 1, '3-1-1': 1, '3-1-1-1': 1 };
  expect(new Set(shapes)).toEqual(new Set(Object.keys(eighths)));
  for (const [shape, count] of Object.entries(eighths))
    expect(Math.abs(mean(shapes.map((other) => +(other === shape))) - count / 8)).toBeLessThan(0.04);
});

test('the board holds each claim against the real recipes', () => {
  const claims = checkClaims(easy.claims(easy.start(unlimited).observe()), graph);
  expect(claims).toHaveLength(8);
  expect(claims.filter(({ holds }) => holds).map(({ text }) => text)).toEqual([
    'air + air makes nothing',
    'air + fire makes ash',
    'fire + fire makes nothing',
    'ash + ash makes gold',
  ]);
});

describe('the agent', () => {
  const agentWith = (note, task = unlimited) =>
    easy.createAgent(easy.start(task).observe(), note, new Rng(1));

  test('reads its note, even a wrong one, until it sees otherwise', () => {
    const agent = agentWith([{ subject: 'air + air', value: 'ash', text: '' }]);
    expect(menuOf(agent, 'air + air')['air + air']).toEqual({ noteHelps: 1 });
    agent.observe(playActions(easy, unlimited, ['air + air']).game.observe());
    expect(menuOf(agent)).toEqual({
      'air + air': { seenWastes: 1 },
      'air + fire': { untested: 1, mayHelp: 0.5 },
      'fire + fire': { untested: 1, mayHelp: 0.5 },
    });
  });

  test('learns the last result only from the closing line', () => {
    const confirmedAfter = (stop) => {
      const agent = agentWith([], { ...unlimited, target: 2 });
      menuOf(agent, 'air + fire');
      return claimsWith('confirmed', agent.review(stop));
    };
    expect(confirmedAfter('success')).toEqual(['air + fire makes ash']);
    expect(confirmedAfter('step-limit')).toEqual([]);
  });
});
