import { expect, test } from 'vitest';
import { gainAt, tunedSettings } from '../../src/experiments/results/gains';
import { seriesTable } from '../../src/ui/components/charts/series';

test('a gain is taken seed by seed, and an arm gets the settings that were chosen for it', () => {
  const level = { experiment: 'walk' };
  const own = {
    walk: {
      Fast: { Reward: [0.2, 0.62, 0.74], 'Learning rate': [0.003], 'Chance of a cut': [0] },
      Blind: { Reward: [0.1, 0.5, 0.6], 'Chance of a cut': [0.06] },
    },
  };
  const dial = { method: 'Fast', measure: 'Reward' };
  // The differences 0.1, 0.12 and 0.14 have a deviation of 0.02, and 4.303 × 0.02 / √3 = 0.0497.
  expect(gainAt(own, dial, level, 'Blind')).toEqual({
    mean: expect.closeTo(0.12),
    margin: expect.closeTo(0.0497, 4),
    verdict: 'higher',
  });
  expect(() => gainAt(own, dial, { experiment: 'other' }, 'Blind')).toThrow('"other"');
  expect(tunedSettings(own, level, 'Fast')).toEqual({ 'optimiser.learningRate': 0.003 });
  expect(tunedSettings(own, level, 'Blind')).toEqual({ 'truncation.probability': 0.06 });
});

test("a dial's CSV names its levels", () => {
  const series = [{ name: 'Gain', points: [{ x: 1, y: 0.5 }] }];
  const [, row] = seriesTable({ series, xLabel: 'Trap', yLabel: 'Gain', xNames: ['None', 'Strong'] });
  expect(row).toEqual(['Gain', 'Strong', 0.5]);
});
