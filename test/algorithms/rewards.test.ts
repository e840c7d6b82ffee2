import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rewardOptions } from '../../src/algorithms/rewards/options';
import { noveltyPremium, queryCost, settleRewards } from '../../src/algorithms/rewards/settle';
import { sum } from '../../src/core/math';
import { rolloutReward, turnReward, turnsOf } from '../../src/core/rollout';

const PAPER = rewardOptions.parse({ discovery: 1, novelty: 4, toolCost: 0.01, formatPenalty: 1 });

const turn = (outcome, signals) => ({ observation: '', action: '', tokens: 1, reward: { outcome }, signals });

/** Each search is the letters of the entities in its results. The answer follows. */
function rollout(searches, { goldCount = 4, queries = 1, answer = turn(2 / 3) } = {}) {
  const turns = [...searches.map((found) => turn(0, { found: [...found], queries })), answer];
  return { episodes: [{ kind: 'solve', position: 0, stop: 'success', turns, metrics: { goldCount } }] };
}

function settled(rollouts, changes = {}, progress = 1) {
  settleRewards({ id: 'group', rollouts }, { ...PAPER, ...changes }, progress);
  return rollouts.map(turnsOf);
}

const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const example = () => [rollout(['AB']), rollout(['A', 'C']), rollout(['AB', ''])];

test('the worked example: three rollouts, with N(A) = 3, N(B) = 2 and N(C) = 1', () => {
  expect(settled(example()).map((turns) => turns.map(turnReward))).toEqual([
    near([1.0007, 0.6667]),
    near([0.3828, 1.2475, 0.6667]),
    near([1.0007, -0.0025, 0.6667]),
  ]);
});

test('an entity is worth less with each other finder', () => {
  const worth = [1, 2, 3, 4, 5, 8].map((finders) => 1 + noveltyPremium(finders, PAPER));
  expect(worth).toEqual(near([5, 2.472, 1.541, 1.199, 1.073, 1.004], 3));
});

test('the cost is 0 for a share of the run, and then rises over an equal share', () => {
  const costs = [0, 0.25, 0.375, 0.5, 1].map((progress) => queryCost(progress, PAPER));
  expect(costs).toEqual(near([0, 0, 0.005, 0.01, 0.01], 9));
  expect(queryCost(0, { ...PAPER, costWarmup: 0 })).toBe(0.01);
  expect(settled([rollout([''], { queries: 3 })], {}, 0.375)[0][0].reward.cost).toBeCloseTo(-0.00375, 9);
});

describe('each part can be switched off alone', () => {
  const parts = (changes) => settled([rollout(['C'])], changes)[0][0].reward;
  const all = { outcome: 0, discovery: 0.25, novelty: 1, cost: -0.0025 };

  test.each([
    ['discovery', 'discovery'],
    ['novelty', 'novelty'],
    ['toolCost', 'cost'],
  ])('%s', (option, part) => {
    expect(parts({})).toEqual(all);
    expect(parts({ [option]: 0 })).toEqual({ ...all, [part]: undefined });
  });

  test('the final F1, which is still reported', () => {
    const [[answer]] = settled([rollout([])], { outcome: 0 });
    expect([turnReward(answer), answer.reward.outcome]).toEqual([0, 2 / 3]);
  });

  test('the format penalty', () => {
    const malformed = (changes) => settled([rollout([], { answer: turn(0, { badFormat: true }) })], changes);
    expect(turnReward(malformed({})[0][0])).toBe(-1);
    expect(turnReward(malformed({ formatPenalty: 0 })[0][0])).toBe(0);
  });
});

test('finding an entity again earns nothing, and does not make it less rare', () => {
  const [[first, second]] = settled([rollout(['AA', 'A']), rollout([''])], { toolCost: 0 });
  expect([first, second].map(turnReward)).toEqual([5 / 4, 0]);
});

test('a rollout without a score is not a finder', () => {
  const [[search]] = settled([rollout(['A']), { ...rollout(['A']), unscored: 'The service failed.' }]);
  expect(search.reward.novelty).toBe(1);
});

test('an empty gold set gives no search reward, and no NaN', () => {
  expect(settled([rollout([''], { goldCount: 0, answer: turn(0) })])[0].map(turnReward)).toEqual([0, 0]);
});

test('the order of searches moves reward between turns, and changes no total', () => {
  const searches = fc.array(fc.subarray([...'ABCD']), { maxLength: 5 });
  fc.assert(
    fc.property(fc.array(searches, { minLength: 1, maxLength: 5 }), (group) => {
      const forwards = group.map((own) => rollout(own));
      const backwards = group.map((own) => rollout(own.toReversed()));
      const turns = settled(forwards);
      settled(backwards);
      expect(backwards.map(rolloutReward)).toEqual(near(forwards.map(rolloutReward), 9));
      // The base reward adds up to the share of the gold set that was retrieved.
      const base = turns.map((own) => sum(own.map(({ reward }) => reward.discovery ?? 0)));
      expect(base).toEqual(group.map((own) => new Set(own.flat()).size / 4));
    }),
    { seed: 1 },
  );
});
