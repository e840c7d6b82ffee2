import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { ESTIMATORS as REGISTRY } from '../../src/algorithms/advantages/options';
import { startBackend } from '../../src/training/backend';
import { near } from '../near';
import { advantages, column, episode, outcomes, reference, rollout, score, sequence } from './credit';
import { isFlat } from '../../src/core/rollout';

beforeAll(() => startBackend('wasm'));

/** Those that have a float64 loop here. The others are held to their trainers' outputs, in vectors.test.ts. */
const ESTIMATORS = ['cod', 'per-task', 'whole-sequence', 'spa', 'grpo', 'dr-grpo', 'rloo', 'gae'];
const WITHOUT_GROUPS = ['gae', 'reinforce++', 'vine', 'true-credit', 'own'];
const GROUP_BASELINES = Object.keys(REGISTRY).filter((name) => !WITHOUT_GROUPS.includes(name));
const flat = async (rewards, options) => (await advantages(outcomes(rewards), options)).flat();

describe('CoD', () => {
  const played = sequence([[0], [0, 1], [0], [1]], [0, -0.1, 0]);

  test('an episode earns the mean reward of what is still to come', async () => {
    expect(await column('return', [played], { estimator: 'cod' })).toEqual(
      near([[1 / 2, 0.5, 2 / 3, 2 / 3, 0.3, 1 / 2, 0.5, 1]]),
    );
  });

  test('per-task credit gives a note nothing, and CoD gives it the next task', async () => {
    const group = [sequence([[0], [1]]), sequence([[0], [0]])];
    expect((await advantages(group, { estimator: 'per-task' }))[0]).toEqual([0, 0, 0.5]);
    expect((await advantages(group, { estimator: 'cod' }))[0]).toEqual([0.25, 0.25, 0.5]);
  });

  test('only whole-sequence credit pays a note for the task before it', async () => {
    const group = [sequence([[1], [0]]), sequence([[0], [0]])];
    expect((await advantages(group, { estimator: 'cod' }))[0]).toEqual([0.25, 0, 0]);
    expect((await advantages(group, { estimator: 'whole-sequence' }))[0]).toEqual([0.25, 0.25, 0.25]);
  });
});

describe('adaptive reweighting', () => {
  const reweigh = (winner, loser) =>
    score([[rollout({ reward: 1, tokens: winner }), rollout({ tokens: loser })]], {
      estimator: 'cod',
      reweight: true,
    });

  test.each([
    [100, 200, 1.4296875],
    [100, 1000, 0.8484375],
    [1000, 1001, 99.9515625],
  ])('with %i and %i tokens, T is %f', async (winner, loser, temperature) => {
    expect((await reweigh(winner, loser)).drift.temperature).toBeCloseTo(temperature, 4);
  });

  test('scales each advantage by exp(A/T), and reports the mean before and after', async () => {
    const { groups, drift } = await reweigh(100, 200);
    expect(groups[0].flat().map(({ advantage }) => advantage)).toEqual(near([0.70934, -0.35244]));
    expect(drift.meanAdvantage).toBeCloseTo(-1 / 6, 5);
    expect(drift.reweightedMeanAdvantage).toBeCloseTo((70.934 - 70.488) / 300, 4);
  });

  test.each([100, 200])('leaves alone a batch that does not lean negative', async (winner) => {
    const { groups, drift } = await reweigh(winner, 100);
    expect(drift.temperature).toBeNull();
    expect(groups[0].flat().map(({ advantage }) => advantage)).toEqual([0.5, -0.5]);
  });
});

describe('SPA', () => {
  const group = [rollout(1.0007, 0.6667), rollout(0.3828, 1.2475, 0.6667), rollout(1.0007, -0.0025, 0.6667)];

  test('discounts returns, and counts a finished peer as 0', async () => {
    const options = { estimator: 'spa', gamma: 0.9 };
    expect(await column('return', group, options)).toEqual(
      near(
        [
          [1.6007, 0.6667],
          [2.0456, 1.8475, 0.6667],
          [1.5385, 0.5975, 0.6667],
        ],
        3,
      ),
    );
    expect(await advantages(group, options)).toEqual(
      near(
        [
          [-0.5648, -0.646],
          [1.4052, 1.4125, 0.7071],
          [-0.8404, -0.7665, 0.7071],
        ],
        3,
      ),
    );
  });

  test('with γ = 1, equal lengths and a final reward, it is (R − mean)/√(population variance + 1e-6)', async () => {
    const rewards = [0.9, 0.1, 0.5, 0.1];
    const expected = rewards.map((reward) => Array(3).fill((reward - 0.4) / Math.sqrt(0.11 + 1e-6)));
    expect(
      await advantages(
        rewards.map((reward) => rollout(0, 0, reward)),
        { estimator: 'spa', gamma: 1 },
      ),
    ).toEqual(near(expected));
  });

  test('a peer whose episode has ended counts with what its rollout has still to come', async () => {
    const quick = sequence([[0], [0, 1]]);
    const slow = sequence([
      [0, 0, 0],
      [0, 1],
    ]);
    const credit = await advantages([slow, quick, quick, quick], { estimator: 'spa' });
    expect(credit.flat()).toEqual(Array(18).fill(0));
  });

  test('a lone survivor gets √(G − 1), unless only live peers count', async () => {
    const survivor = [rollout(0, 1), ...Array(15).fill(rollout(1))];
    expect((await advantages(survivor, { estimator: 'spa' }))[0][1]).toBeCloseTo(Math.sqrt(15), 3);
    expect((await advantages(survivor, { estimator: 'spa', livePeersOnly: true }))[0][1]).toBe(0);
    expect((await advantages(survivor, { estimator: 'spa', scaleByStd: false }))[0][1]).toBe(15 / 16);
  });
});

describe('faults reported in public trainers', () => {
  test.each(GROUP_BASELINES)('%s: a group of one has no baseline, and gets 0', async (estimator) => {
    expect(await flat([0.7], { estimator })).toEqual([0]);
    expect(await flat([0.7, null], { estimator })).toEqual([0, 0]);
  });

  test.each(GROUP_BASELINES)('%s: equal returns get exactly 0 in float32', async (estimator) => {
    expect(await flat(Array(7).fill(0.95), { estimator })).toEqual(Array(7).fill(0));
  });

  test('RLOO does not blow up on a lone winner or a lone loser', async () => {
    expect(await flat([1, 0, 0, 0], { estimator: 'rloo' })).toEqual(near([1, -1 / 3, -1 / 3, -1 / 3]));
    expect((await flat([0, ...Array(7).fill(0.95)], { estimator: 'rloo' }))[0]).toBeCloseTo(-0.95, 5);
  });

  test('an unscored rollout is not a reward of 0', async () => {
    expect(await flat([-1, -0.5, null], { estimator: 'grpo', normalisation: 'trl' })).toEqual(
      near([-0.706907, 0.706907, 0], 5),
    );
  });

  test('uneven groups are not mixed', async () => {
    const { groups } = await score([outcomes([1, 3]), outcomes([5])], { estimator: 'grpo' });
    expect(groups.flat(2).map(({ advantage }) => advantage)).toEqual(near([-0.707106, 0.707106, 0], 5));
  });

  test('a rollout with no trainable turn does not move the baseline', async () => {
    expect(
      await advantages([rollout({ reward: 100, masked: true }), rollout(0, 1)], { estimator: 'dr-grpo' }),
    ).toEqual([[0], [0, 0]]);
  });

  test.each([
    ['verl', 1.499997],
    ['trl', 1.4997],
    ['art', 1.732047],
  ])('a lone winner of four under %s gets %f', async (normalisation, expected) => {
    expect((await flat([1, 0, 0, 0], { estimator: 'grpo', normalisation }))[0]).toBeCloseTo(expected, 5);
  });

  const tool = { masked: true };

  test('a return crosses tool output', async () => {
    expect(await column('return', [rollout(0, 0, tool, tool, 0, 1)], { estimator: 'spa' })).toEqual([
      [1, 1, 1, 1, 1, 1],
    ]);
  });

  test('GAE does not decay over tool output', async () => {
    expect(await advantages([rollout(0, tool, tool, 1)], { estimator: 'gae', lambda: 0.5 })).toEqual([
      [0.5, 0, 0, 1],
    ]);
  });

  test('GAE does not bootstrap from padding', async () => {
    const padded = rollout(0, 1, { masked: true, value: 100 });
    expect(await advantages([padded], { estimator: 'gae', lambda: 0.95 })).toEqual(near([[0.95, 1, 0]]));
  });
});

describe('rewards that float32 cannot sum', () => {
  const against = (own, others) => [rollout(...own), ...Array(3).fill(rollout(...others))];
  const first = async (group, options) => (await advantages(group, options)).map((turns) => turns[0]);

  describe.each(GROUP_BASELINES)('%s', (estimator) => {
    test.each([
      [[100.1, -100], [0.1]],
      [[...Array(10).fill(-0.1), 1], [0]],
      [[{ reward: 0.1 }, { reward: 0.2 }], [0.3]],
    ])('%j is no better or worse than %j', async (own, others) => {
      expect(await first(against(own, others), { estimator })).toEqual([0, 0, 0, 0]);
      expect(isFlat({ rollouts: against(own, others) })).toBe(true);
    });
  });

  test('parts that cancel within a turn count as equal too', async () => {
    const group = against([0], [0.1]);
    group[0].episodes[0].turns[0].reward = { outcome: 100.1, cost: -100 };
    expect(await first(group, { estimator: 'grpo' })).toEqual([0, 0, 0, 0]);
  });

  test('1e7 + 1 beats 1e7', async () => {
    const group = against([1e7 + 1], [1e7]);
    expect(await first(group, { estimator: 'grpo' })).toEqual(near([1.5, -0.5, -0.5, -0.5], 5));
    expect(await first(group, { estimator: 'gae', whiten: true })).toEqual(
      near(
        [3, -1, -1, -1].map((x) => x / Math.sqrt(3)),
        5,
      ),
    );
    expect(isFlat({ rollouts: group })).toBe(false);
  });

  test.each(ESTIMATORS)('%s agrees with float64 on rewards that lie close together', async (estimator) => {
    const group = [0.9001, 0.9002, 0.9003, 0.9004].map((reward) =>
      rollout({ reward: 5000, value: 0 }, { reward: reward - 5000, value: -5000 }),
    );
    const options = { estimator, gamma: 1, lambda: 1 };
    const expected = reference(group, options).flat();
    (await advantages(group, options))
      .flat()
      .forEach((value, at) => expect(Math.abs(value - expected[at])).toBeLessThan(2e-5));
  });
});

describe('GAE', () => {
  const turns = [{ value: 0.2 }, { value: 0.5 }];

  test("takes the critic's value at a cut, and 0 at an end", async () => {
    const cut = { episodes: [episode(turns, { cut: { turn: 1, reason: '', value: 0.8 } })] };
    expect(await advantages([cut, rollout(...turns)], { estimator: 'gae' })).toEqual(
      near([
        [0.6, 0.3],
        [-0.2, -0.5],
      ]),
    );
  });

  test('the drift is reported from before whitening, which would hide it', async () => {
    const { drift } = await score([outcomes([1, 0])], { estimator: 'gae', whiten: true });
    expect([drift.meanAdvantage, drift.reweightedMeanAdvantage]).toEqual(near([0.5, 0]));
  });

  test('whitening gives mean 0 and variance 1 over decisions', async () => {
    const group = [rollout({ reward: 1 }), rollout({ tokens: 3 })];
    expect(await advantages(group, { estimator: 'gae', whiten: true })).toEqual(
      near([[Math.sqrt(3)], [-1 / Math.sqrt(3)]]),
    );
  });
});

describe('estimators that are given measurements', () => {
  test('VinePPO is the reward plus the change in value, and nothing comes after the last turn', async () => {
    const played = rollout(
      { reward: 0.1, measured: { forked: 0.5 } },
      { masked: true },
      { reward: 1, measured: { forked: 0.75 } },
    );
    expect(await advantages([played], { estimator: 'vine' })).toEqual(near([[0.35, 0, 0.25]]));
  });

  test('the oracle is Q less V', async () => {
    expect(
      await advantages([rollout({ measured: { q: 0.25, v: 1 } })], { estimator: 'true-credit' }),
    ).toEqual([[-0.75]]);
  });

  test.each(['vine', 'true-credit'])('%s says why it cannot score a log', (estimator) =>
    expect(flat([1, 0], { estimator })).rejects.toThrow(/needs the policy and the environment/),
  );
});

test.each([
  [{ estimator: 'gigpo', stepWeight: 0 }, { estimator: 'grpo' }],
  [{ estimator: 'opo' }, { estimator: 'dr-grpo' }],
])('with rollouts of one length, %j is %j', async (one, other) => {
  const group = [0.9, 0.1, 0.5].map((reward) => rollout({ state: 'a' }, { state: 'b', reward }));
  expect(await advantages(group, one)).toEqual(near(await advantages(group, other)));
});

describe('on any group', () => {
  // Quarters keep distinct returns far enough apart for float32 to divide by their spread.
  const quarter = fc.integer({ min: -4, max: 4 }).map((count) => count / 4);
  const task = fc.array(fc.record({ reward: quarter, value: quarter }), { minLength: 1, maxLength: 4 });
  const groupOf = (tasks) =>
    fc.array(
      fc.array(task, { minLength: tasks, maxLength: tasks }).map((played) =>
        sequence(
          played,
          played.slice(1).map(() => ({ reward: -0.25, value: 0.5 })),
        ),
      ),
      { minLength: 1, maxLength: 5 },
    );

  test.each(ESTIMATORS)('%s matches a float64 loop', (estimator) =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 3 }).chain(groupOf),
        fc.constantFrom(1, 0.5),
        async (group, gamma) => {
          const options = { estimator, gamma, lambda: 0.75 };
          expect(await advantages(group, options)).toEqual(near(reference(group, options), 3));
        },
      ),
      { numRuns: 40 },
    ),
  );

  test.each(['cod', 'per-task', 'whole-sequence'])('with one task, %s is Dr. GRPO', (estimator) =>
    fc.assert(
      fc.asyncProperty(groupOf(1), async (group) => {
        expect(await advantages(group, { estimator })).toEqual(
          near(await advantages(group, { estimator: 'dr-grpo' })),
        );
      }),
      { numRuns: 20 },
    ),
  );
});
