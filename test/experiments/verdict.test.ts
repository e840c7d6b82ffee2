import { expect, test } from 'vitest';
import { fixed } from '../../src/core/format';
import { describeDifference, pairedDifference, verdictOn } from '../../src/experiments/verdict';
import { near } from '../near';

test.each([
  [0.3, 0.14, '0.30 higher than GRPO (± 0.14)'],
  [-0.3, 0.14, '0.30 lower than GRPO (± 0.14)'],
  [-0.01, 0.01, 'about the same as GRPO (−0.01 ± 0.01)'],
  [0.02, 0.001, 'about the same as GRPO (+0.02 ± 0.00)'],
  [0.02, 0.015, 'the same as GRPO or higher (+0.02 ± 0.01)'],
  [-0.05, 0.06, 'the same as GRPO or lower (−0.05 ± 0.06)'],
  [0.05, 0.2, 'not clearly higher or lower than GRPO (+0.05 ± 0.20)'],
  [0.9, null, 'not clearly higher or lower than GRPO (+0.90)'],
])('where 0.03 matters, %f ± %s is "%s"', (mean, margin, words) => {
  const verdict = verdictOn({ mean, margin }, 0.03);
  expect(describeDifference({ mean, margin, verdict }, 'GRPO', fixed)).toBe(words);
});

test('a gap of 0.02 matters in a fine figure, and not in a rate', () => {
  const verdictAs = (scale) => pairedDifference([0.12, 0.22], [0.1, 0.2], scale).verdict;
  expect(['fine', 'rate'].map(verdictAs)).toEqual(['higher', 'about the same']);
});

test('pairing finds a small gain under a large spread, and leaves out unfinished seeds', () => {
  const { mean, margin, verdict } = pairedDifference(
    [0.21, 0.52, 0.93, 9],
    [0.1, 0.4, 0.8, undefined],
    'rate',
  );
  expect([mean, margin]).toEqual(near([0.12, (4.303 * 0.01) / Math.sqrt(3)]));
  expect(verdict).toBe('higher');
});

test.each([
  [[91, 91], [100, 100], 'about the same'],
  [[89, 89], [100, 100], 'lower'],
  [[0, 0], [0, 0], 'about the same'],
])('an amount matters from a tenth up: %j against %j is %s', (own, reference, verdict) => {
  expect(pairedDifference(own, reference, 'amount').verdict).toBe(verdict);
});
