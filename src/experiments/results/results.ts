/** The shape of `results.data.json`, which `npm run experiments` writes, and how its figures are read and printed. */
import { fixed, signed } from '../../core/format';
import { interval } from '../../core/statistics';

export const SEEDS = [1, 2, 3, 4, 5];

/** A figure as the results file holds it. */
export const stored = (value: number | null): number | null => value && Number(value.toPrecision(5));

/** One value for each seed. Null is a target that was never reached. */
export type Series = (number | null)[];

/** By experiment, then by arm, then by measure. */
export type Results = Record<string, Record<string, Record<string, Series>>>;

export function seriesOf(results: Results, experiment: string, arm: string, measure: string): Series {
  const series = results[experiment]?.[arm]?.[measure];
  if (!series) throw new Error(`The results have no "${measure}" for "${arm}" in "${experiment}".`);
  return series;
}

export const known = (series: Series): number[] => series.filter((value) => value !== null);

/** Seed by seed, since the arms of one seed meet the same tasks. */
export function paired(one: Series, other: Series): Series {
  return one.map((value, seed) => (value === null || other[seed] === null ? null : value - other[seed]));
}

/** The figures that say what tuning chose. */
export const LEARNING_RATE = 'Learning rate';
export const CUT_CHANCE = 'Chance of a cut';

/** These describe a run and are no result of it, so they are printed without an interval. */
const TUNED = [LEARNING_RATE, CUT_CHANCE];
const COUNTS = ['Turn limit', 'Cut (%)', 'Updates', 'Tokens (k)', ...TUNED];

const DIGITS: Record<string, number> = {
  'Tokens to target (k)': 1,
  Turns: 1,
  'Early advantage': 3,
  'Late advantage': 3,
  'Largest fall': 3,
};

export function formatValue(value: number, measure: string, isSigned = false): string {
  if (TUNED.includes(measure)) return String(stored(value));
  return (isSigned ? signed : fixed)(value, DIGITS[measure] ?? (COUNTS.includes(measure) ? 0 : 2));
}

/** "mean ± half the 95% interval", over the seeds that have a value, saying how many those are if not all. */
export function formatSeries(series: Series, measure: string, isSigned = false): string {
  const values = known(series);
  if (values.length === 0) return 'never';
  const { mean, margin } = interval(values);
  const spread = margin === null || COUNTS.includes(measure) ? '' : ` ± ${formatValue(margin, measure)}`;
  const share = values.length < series.length ? ` (${values.length} of ${series.length})` : '';
  return formatValue(mean, measure, isSigned) + spread + share;
}
