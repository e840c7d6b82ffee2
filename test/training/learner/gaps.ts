import { maximum } from '../../../src/core/math';

/** The largest difference, as a share of the largest expected value or of `floor`. NaN if either has one. */
export function gap(actual, expected, floor = 1e-9) {
  if (actual.length !== expected.length) return Infinity;
  const differences = Array.from(expected, (value, index) => Math.abs(value - actual[index]));
  return maximum(differences) / maximum(Array.from(expected, Math.abs), floor);
}

/** Adam divides by a gradient's own size, which magnifies rounding in the weights whose gradient is about 0. */
const TOLERANCES = { advantages: 1e-4, 'losses and gradients': 1e-4, 'ten updates': 1e-2 };

const NEVER_CLIPS = /^(cispo|sapo) .* clipFraction$/;

/** The series that differ, or that are all 0 and so prove nothing. */
export function disagreements(measure, actual, expected) {
  return Object.keys(expected)
    .map((name) => ({ name, gap: gap(actual[name], expected[name]) }))
    .filter(
      ({ name, gap }) =>
        !(gap < TOLERANCES[measure]) ||
        (!NEVER_CLIPS.test(name) && expected[name].every((value) => value === 0)),
    );
}
