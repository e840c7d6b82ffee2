import { beforeAll, expect, test } from 'vitest';
import { startBackend } from '../../src/training/backend';
import { train } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { screenGroups } from '../../src/training/dynamicSampling';

beforeAll(() => startBackend('wasm'));

const run = (preset, changes) =>
  train({ config: presetConfig(preset, { updates: 1, 'evaluation.rollouts': 1, ...changes }) });

test.each([
  [
    [
      [1, 0],
      [0, 0],
      [0, 0],
    ],
    5,
    ['0.1', '1.0'],
    4,
  ],
  [
    [
      [1, 1],
      [1, 0],
      [0, 0],
    ],
    1,
    ['1.1'],
    4,
  ],
  [
    [
      [1, 1],
      [1, 1],
    ],
    1,
    ['0.0', '0.1'],
    4,
  ],
])(
  'with flat groups %j and %i refills, dynamic sampling keeps %j and plays %i',
  async (rounds, refills, kept, count) => {
    const roundOf = (round) =>
      rounds[round].map((flat, index) => ({ id: `${round}.${index}`, flat: [flat] }));
    const { specs, played } = await screenGroups(roundOf, { groups: 2, refills }, async (own) => own);
    expect([specs.map(({ id }) => id), played.length]).toEqual([kept, count]);
  },
);

test('dropped rollouts and forks count as spent', async () => {
  // Random play opens 40 locks in 40 turns about never, so every group is flat.
  const dropped = await run('probe-locks', { 'locks.locks': 40, 'batch.refills': 3 });
  expect(dropped.checkpoint.rollouts).toBe(4 * 16);
  const forked = await run('probe-chores', {
    'chores.horizon': 5,
    'credit.estimator': 'vine',
    'credit.forks': 3,
  });
  expect(forked.checkpoint.rollouts).toBe(16 + 16 * 5 * 3);
  // A turn is one token, and a fork plays from its turn to the end.
  expect(forked.checkpoint.decisions).toBe(16 * 5 + 16 * 3 * (5 + 4 + 3 + 2 + 1));
});

test('each minibatch is a step of its own, so the later ones are off policy', async () => {
  const [whole, split] = [
    await run('probe-chores', {}),
    await run('probe-chores', { 'optimiser.minibatches': 2 }),
  ];
  const largest = ({ checkpoint }) => Math.max(...checkpoint.policy.network.weights.map(Math.abs));
  // Adam's first step moves a weight by the learning rate, 0.1, and no step moves it by much more.
  expect(largest(whole)).toBeCloseTo(0.1, 3);
  expect(largest(split)).toBeCloseTo(0.2, 2);
  expect(whole.history[0].optimisation.kl).toBeCloseTo(0, 6);
  expect(split.history[0].optimisation.kl).toBeGreaterThan(1e-4);
});
