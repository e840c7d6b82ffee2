import { describe, expect, test } from 'vitest';
import { agreementsOf } from '../../src/experiments/truth/agreement';
import { creditOf, samplesAlong, spanOf, valueOf } from '../../src/experiments/truth/values';

const wins = (count, of) => Array.from({ length: of }, (_, index) => Number(index < count));

describe('intervals', () => {
  // p = (8 + 1.9208) / (32 + 3.8416) = 0.27680, and 1.96 · √(p (1 − p) / 35.8416) = 0.14648.
  test("a value's is Agresti and Coull's", () => {
    expect(valueOf(wins(8, 32), [0, 1])).toMatchObject({
      mean: 0.25,
      low: expect.closeTo(0.13032, 4),
      high: expect.closeTo(0.42328, 4),
    });
  });

  // At z = 2: 1/12 − 6/12 ± 2 · √((11/144 + 1/4) / 12).
  test("a credit's is Agresti and Caffo's, on any scale", () => {
    const [before, after] = [wins(5, 10), wins(0, 10)].map((own) => own.map((win) => 10 * win + 3));
    expect(creditOf(before, after, [3, 13], 2)).toMatchObject({
      mean: -5,
      low: expect.closeTo(-7.4651, 3),
      high: expect.closeTo(-0.8682, 3),
    });
  });

  test('equal rewards do not make a few forks certain', () => {
    const span = spanOf([{ rewards: [0] }, { rewards: [0] }]);
    expect(valueOf([0, 0], span).high).toBeGreaterThan(0.5);
  });
});

test('play is a sample of each point that it passed through freely, and a rollout is none of its own', () => {
  const play = (rollout, from, isFork, actions) => ({ rollout, from, isFork, actions: [...actions] });
  const own = play(0, 0, false, 'abc');
  const group = [own, play(1, 0, false, 'axc'), play(0, 1, true, 'abz'), play(1, 2, true, 'axc')];
  expect(samplesAlong(own, group).map((plays) => plays.map((one) => group.indexOf(one)))).toEqual([
    [1],
    [1, 2],
    [2],
    [],
  ]);
});

test('an estimator that treats all turns alike only guesses the decisive one', () => {
  const credit = (mean) => ({ mean, low: mean - 0.1, high: mean + 0.1, samples: 9 });
  const truths = [{ group: 0, rollout: 0, decisive: 1, credits: [0, -0.5, 0, 0].map(credit) }];
  const along = (...values) => [[values.map((advantage) => ({ advantage }))]];
  expect(
    agreementsOf(truths, {
      flat: along(-1, -1, -1, -1),
      sharp: along(0, -2, 0, 0),
      wrong: along(0, 2, 0, 0),
    }),
  ).toEqual([
    { estimator: 'sharp', findsDecisive: 1, rightSign: 1, correlation: 1 },
    { estimator: 'flat', findsDecisive: 0.25, rightSign: 1, correlation: null },
    { estimator: 'wrong', findsDecisive: 0, rightSign: 0, correlation: -1 },
  ]);
});
