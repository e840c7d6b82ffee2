import { describe, expect, test } from 'vitest';
import { interval } from '../../src/core/statistics';
import { presetConfig } from '../../src/training/presets';
import { meanCurve, plannedEnd } from '../../src/experiments/curves';
import { asShares } from '../../src/ui/components/charts/series';
import { measuresFor, REWARD, shortfallOf, TO_TARGET } from '../../src/experiments/measures';
import { planOf, variantsOf } from '../../src/ui/pages/compare/plan';
import { near } from '../near';

test.each([
  [5, 2.776],
  [13, 2.179],
  [20, 2.093],
])('the interval of %i values uses t = %f', (count, t) => {
  const values = Array.from({ length: count }, (_, index) => index);
  // The sample variance of 0 … n − 1 is n(n + 1)/12.
  expect(interval(values).margin / Math.sqrt((count + 1) / 12)).toBeCloseTo(t, 3);
});

describe('a curve over seeds', () => {
  /** From each update's tokens so far and reward. */
  const run = (updates, isFinished = true) => ({
    after: isFinished ? {} : undefined,
    history: updates.map(([decisions, reward], index) => ({
      update: index + 1,
      decisions,
      reward,
      metrics: {},
    })),
  });
  // On a budget of 40 tokens, one seed takes four updates and the other two.
  const thrifty = run([10, 20, 30, 40].map((tokens) => [tokens, tokens / 100]));
  const wordy = run([25, 50].map((tokens) => [tokens, tokens / 125]));
  const curve = (axis) => meanCurve([thrifty, wordy, run([[5, 9]], false)], REWARD.curve, axis);

  test('by update ends with the shortest finished run', () => {
    const [first, second, ...rest] = curve('updates');
    // 0.1 and 0.2 have a standard error of 0.05, and t is 12.706.
    expect([first.x, first.y, first.high]).toEqual(near([1, 0.15, 0.15 + 0.6353]));
    expect([second.x, second.y, rest.length]).toEqual(near([2, 0.3, 0]));
  });

  test('by tokens compares the seeds at equal tokens, not at equal updates', () => {
    expect(curve('tokens').flatMap(({ x, y, high }) => [x, y, high])).toEqual(
      near([20, 0.2, 0.2, 40, 0.4, 0.4]),
    );
  });

  test('can average the updates of the last few tokens', () => {
    const heights = meanCurve([thrifty], REWARD.curve, 'tokens', 20).map(({ y }) => y);
    expect(heights).toEqual(near([0.1, 0.15, 0.25, 0.35]));
  });

  test('on a token budget has a known end in tokens alone', () => {
    const configs = [{ updates: 9999, maxTokens: 40 }];
    expect(['updates', 'tokens'].map((axis) => plannedEnd(configs, axis))).toEqual([undefined, 40]);
  });
});

test("a share's band ends at 0 and 1, and any other curve's is left whole", () => {
  const banded = (...heights) => [{ points: heights.map((y) => ({ y, low: y - 1, high: y + 1 })) }];
  expect(asShares(banded(0.5))[0].points).toEqual([{ y: 0.5, low: 0, high: 1 }]);
  expect(asShares(banded(0.5, -0.25))).toEqual(banded(0.5, -0.25));
});

describe('a plan', () => {
  const sweep = (values) =>
    variantsOf({ base: presetConfig('cod-lake'), mode: 'sweep', sweep: { path: 'batch.rollouts', values } });

  test('labels its variants by what differs', () => {
    expect(sweep('2, 4;8 ').map(({ label }) => label)).toEqual(
      [2, 4, 8].map((count) => `Rollouts per group ${count}`),
    );
  });

  test('is refused if all that it varies is never read', () => {
    const plan = { mode: 'sweep', sweep: { path: 'lake.level', values: 'easy hard' } };
    expect(variantsOf({ ...plan, base: presetConfig('cod-lake') })).toHaveLength(2);
    expect(() => variantsOf({ ...plan, base: presetConfig('t3-numbers') })).toThrow(
      'has no effect, as the environment is numbers.',
    );
  });

  test('can be read back from its runs', () => {
    const variants = variantsOf({
      base: presetConfig('t3-numbers', { updates: 7 }),
      mode: 'variants',
      variants: ['grpo', 'gigpo', 'gae'].map((name) => ({ 'credit.estimator': name })),
    });
    const plan = planOf(
      variants.map(({ config }) => [1, 2].map((seed) => ({ config: { ...config, seed } }))),
    );
    expect(plan.seeds).toBe(2);
    expect(variantsOf(plan)).toEqual(variants);
  });

  test.each([
    ['4', 'Give 2 to 6 values, not 1.'],
    ['1 2 3 4 5 6 7', 'Give 2 to 6 values, not 7.'],
    ['4, 99', 'Value 2: “Rollouts per group” must be a whole number from 1 to 64.'],
    ['4, 8, 4.0', 'Values 1 and 3 are the same.'],
  ])('refuses "%s"', (values, message) => {
    expect(() => sweep(values)).toThrow(message);
  });
});

test('a run that never reaches the target is not reached, however little it spent', () => {
  const config = presetConfig('probe-chores');
  // A probe's policy after update n played batch n + 1, and each batch is 16 rollouts.
  const run = (...rewards) => ({
    config,
    history: rewards.map((expectedReward, index) => ({
      update: index + 1,
      rollouts: 16 * (index + 1),
      metrics: { expectedReward },
    })),
    after: { metrics: { expectedReward: rewards.at(-1) } },
  });
  const [failure, quick, slow] = [run(0.1), run(0.1, 0.9), run(0.1, 0.2, 0.3, 0.9)];
  const measure = measuresFor([], 0.8).find(({ title }) => title === TO_TARGET);
  expect([failure, quick, slow].map(measure.score)).toEqual([undefined, 16, 48]);
  expect(shortfallOf([quick, slow, { config, history: [] }], measure)).toBeUndefined();
  expect(shortfallOf([quick, failure, slow], measure)).toBe('median 48 (2 of 3 got there)');
  expect(shortfallOf([quick, failure, failure], measure)).toBe('not reached (1 of 3 got there)');
});
