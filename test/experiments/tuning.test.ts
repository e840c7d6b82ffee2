import { expect, test } from 'vitest';
import { memoryMemo } from '../../src/experiments/papers/memory';
import { startBackend } from '../../src/training/backend';
import { gridOf } from '../../src/core/lists';
import { outcomeOf, tunedArm, tuningSeeds } from '../../src/experiments/papers/tuning';
import { SEEDS } from '../../src/experiments/results/results';

const RATE = 'optimiser.learningRate';

test('a grid holds every combination', () => {
  expect(gridOf({ a: [1, 2], b: ['x', 'y'] }).map(({ a, b }) => a + b)).toEqual(['1x', '1y', '2x', '2y']);
});

test('an arm is measured at the best of its grid, chosen on seeds that are never reported', async () => {
  const trained = [];
  // In place of training: the middle rate is the best, except on the seeds that are reported.
  const memo = {
    async value([, { seed, optimiser }]) {
      const { learningRate } = optimiser;
      trained.push([seed, learningRate]);
      return { after: { reward: SEEDS.includes(seed) ? learningRate : -Math.abs(learningRate - 0.2) } };
    },
  };
  const grid = gridOf({ [RATE]: [0.1, 0.2, 0.4] });
  const arm = tunedArm(
    { preset: 'probe-chores', changes: {}, grid, seeds: tuningSeeds(true), score: ({ reward }) => reward },
    ({ after }, chosen) => ({ reward: after.reward, rate: chosen[RATE] }),
  );
  expect(await arm(3, memo)).toEqual({ reward: 0.2, rate: 0.2 });
  expect(trained.filter(([seed]) => SEEDS.includes(seed))).toEqual([[3, 0.2]]);
});

test('a run that trains under a turn limit is judged without it', async () => {
  await startBackend('wasm');
  const changes = { updates: 0, 'faults.turns': 5, 'evaluation.rollouts': 10 };
  const training = { preset: 'lm-t3-traps', changes, judged: { 'faults.turns': 40 } };
  // The first 8 parts are sound, so no rollout of the base ends before its tenth turn.
  expect((await outcomeOf(memoryMemo(), training, 1)).after.turns).toBeGreaterThanOrEqual(10);
});
