/** The one rule that says whether a difference counts, and its words. */
import { interval, type Interval } from '../core/statistics';

export type Verdict = 'higher' | 'lower' | 'about the same' | 'same or higher' | 'same or lower' | 'unclear';

export interface Difference extends Interval {
  verdict: Verdict;
}

/** A rate is a reward or a share. A fine figure is a mean advantage or a fall in reward. An amount is anything counted. */
export type Scale = 'rate' | 'fine' | 'amount';

/** The least difference that matters. `reference` is the figure that it is a difference from. */
export function sizeThatMatters(scale: Scale, reference: number): number {
  return { rate: 0.03, fine: 0.01, amount: 0.1 * Math.abs(reference) }[scale];
}

export const VERDICT_RULE =
  'A figure is higher or lower than another if the 95% interval of their difference leaves out 0, and the difference is large enough to matter: ' +
  '0.03 of a reward or a share, 0.01 of a mean advantage or a fall, and a tenth of anything else. ' +
  'It is about the same if the interval rules out such a difference both ways, and "same or higher" or "same or lower" if only one way. ' +
  'Otherwise it is unclear, and more seeds may settle it.';

export function verdictOn({ mean, margin }: Interval, size: number): Verdict {
  if (margin === null) return 'unclear';
  if (Math.abs(mean) > margin && Math.abs(mean) >= size) return mean > 0 ? 'higher' : 'lower';
  const mayMatter = (gap: number): boolean => gap > 0 && gap >= size;
  if (mayMatter(mean + margin)) return mayMatter(margin - mean) ? 'unclear' : 'same or higher';
  return mayMatter(margin - mean) ? 'same or lower' : 'about the same';
}

export const isClear = (verdict?: Verdict): boolean => verdict === 'higher' || verdict === 'lower';

type Scores = (number | null | undefined)[];

/** Seed by seed, since the runs of one seed meet the same tasks. Seeds that lack either score are left out. */
export function pairedDifference(own: Scores, reference: Scores, scale: Scale): Difference | undefined {
  const pairs = own.flatMap((score, seed) =>
    score == null || reference[seed] == null ? [] : [[score, reference[seed]]],
  );
  if (pairs.length === 0) return undefined;
  const gap = interval(pairs.map(([score, other]) => score - other));
  const size = sizeThatMatters(scale, interval(pairs.map(([, other]) => other)).mean);
  return { ...gap, verdict: verdictOn(gap, size) };
}

/** Such as "lower than GRPO". */
export function relation(verdict: Verdict, reference: string): string {
  return {
    higher: `higher than ${reference}`,
    lower: `lower than ${reference}`,
    'about the same': `about the same as ${reference}`,
    'same or higher': `the same as ${reference} or higher`,
    'same or lower': `the same as ${reference} or lower`,
    unclear: `not clearly higher or lower than ${reference}`,
  }[verdict];
}

/** Such as "0.30 lower than GRPO (± 0.14)". `write` is given numbers of 0 or more. */
export function describeDifference(
  { mean, margin, verdict }: Difference,
  reference: string,
  write: (size: number) => string,
): string {
  const [size, words] = [write(Math.abs(mean)), relation(verdict, reference)];
  const spread = margin === null ? '' : `± ${write(margin)}`;
  if (isClear(verdict)) return `${size} ${words}${spread && ` (${spread})`}`;
  const sign = /[1-9]/.test(size) ? (mean < 0 ? '−' : '+') : '';
  return `${words} (${sign}${size}${spread && ` ${spread}`})`;
}
