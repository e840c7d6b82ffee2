/** Reference updates of a weight estimate, to hold the agent's own against. For charts only. */
import { dot } from '../../core/math';
import { FLAT } from './catalogue';
import { plus, type Vector } from './vectors';

export interface Outcome {
  /** The first movie's scores less the second's. */
  difference: Vector;
  /** 1 if the first is preferred, −1 if the second, 0 if neither. */
  sign: number;
}

/** The paper's stand-in for a Bayes update: w′ = w + x · (o − x·w) / (‖x‖² + 1). */
export function standInUpdate(estimate: Vector, { difference, sign }: Outcome): Vector {
  return plus(estimate, (sign - dot(difference, estimate)) / (dot(difference, difference) + 1), difference);
}

/** φ(z) / Φ(z), the mean of a standard normal cut off below −z. Midpoint rule, as z is moderate. */
function truncatedMean(z: number): number {
  const width = 0.01;
  let area = 0;
  for (let above = width / 2; above < Math.max(z, 0) + 8; above += width)
    area += Math.exp(z * above - above ** 2 / 2);
  return 1 / (area * width);
}

/** The posterior mean under a uniform prior, by matching a Gaussian's moments after each reply. */
export function posteriorMean(outcomes: Outcome[]): Vector {
  let centre = FLAT;
  let covariance: Vector[] = FLAT.map((_, row) => FLAT.map((_, column) => (row === column ? 1 / 12 : 0)));
  const used = new Set<string>();
  for (const { difference, sign } of outcomes) {
    const towards = difference.map((value) => sign * value);
    // A reply that is repeated is no news, but moment matching would count it twice.
    if (sign === 0 || used.has(towards.join())) continue;
    used.add(towards.join());
    const gain = covariance.map((row) => dot(row, towards));
    const variance = dot(gain, towards);
    const z = dot(centre, towards) / Math.sqrt(variance);
    const shift = truncatedMean(z);
    centre = plus(centre, shift / Math.sqrt(variance), gain);
    covariance = covariance.map((row, at) => plus(row, (-gain[at] * shift * (shift + z)) / variance, gain));
  }
  return centre;
}
