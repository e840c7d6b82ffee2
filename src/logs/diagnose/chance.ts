/** Whether a pattern in some counts is more than chance would give. */
import { ratio } from '../../core/math';
import { centred, dot } from '../read/weights';

/** Gosper's form of Stirling's formula, which holds for fractions too, and is within 0.03 even at 0. */
const logFactorial = (n: number): number =>
  (n > 0 ? n * Math.log(n) - n : 0) + 0.5 * Math.log(Math.PI * (2 * Math.max(0, n) + 1 / 3));
const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

export interface Count {
  hits: number;
  size: number;
}

/** −log of the hypergeometric chance that a random part of the whole has just these hits. 0 if it has no more than its share. */
export function surprise(part: Count, whole: Count): number {
  if (part.hits * whole.size <= whole.hits * part.size) return 0;
  return (
    logChoose(whole.size, part.size) -
    logChoose(whole.hits, part.hits) -
    logChoose(whole.size - whole.hits, part.size - part.hits)
  );
}

/** The lower end of Wilson's one-sided 95% interval for a share. */
export function surelyAbove(hits: number, size: number): number {
  const z = 1.645;
  return (hits + z ** 2 / 2 - z * Math.sqrt((hits * (size - hits)) / size + z ** 2 / 4)) / (size + z ** 2);
}

/** 0 if either does not vary. */
export function correlation(one: number[], other: number[]): number {
  const [a, b] = [centred(one), centred(other)];
  return ratio(dot(a, b), Math.sqrt(dot(a, a) * dot(b, b)));
}
