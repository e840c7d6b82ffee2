import { mean, ratio, sum } from './math';

export interface Interval {
  mean: number;
  /** Half the width of the 95% interval; null when one value cannot give one. */
  margin: number | null;
}

/** Student's t at 97.5%, for 1 to 10 degrees of freedom. */
const T_CRITICAL = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

export function tCritical(degrees: number): number {
  // Past the table, the Cornish-Fisher expansion is right to three decimals.
  return T_CRITICAL[degrees - 1] ?? 1.96 + 2.372 / degrees + 2.823 / degrees ** 2 + 2.556 / degrees ** 3;
}

export function sampleVariance(values: readonly number[]): number {
  const centre = mean(values);
  return ratio(sum(values.map((value) => (value - centre) ** 2)), Math.max(0, values.length - 1));
}

/** The mean with its 95% t interval. */
export function interval(values: readonly number[]): Interval {
  const count = values.length;
  const margin = count < 2 ? null : tCritical(count - 1) * Math.sqrt(sampleVariance(values) / count);
  return { mean: mean(values), margin };
}

/** Linear interpolation between order statistics, as numpy's default. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = share * (sorted.length - 1);
  const below = sorted[Math.floor(at)];
  return below + (sorted[Math.ceil(at)] - below) * (at % 1);
}

/** The z beyond which a normal variable lies, on either side, with this chance. Abramowitz and Stegun 26.2.23, right to 5e-4. */
export function criticalZ(chance: number): number {
  const t = Math.sqrt(-2 * Math.log(chance / 2));
  return (
    t -
    (2.515517 + 0.802853 * t + 0.010328 * t ** 2) / (1 + 1.432788 * t + 0.189269 * t ** 2 + 0.001308 * t ** 3)
  );
}
