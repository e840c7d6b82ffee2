/** A figure over training, against updates, rollouts or tokens, for one run or over seeds. */
import { mean, minimum, range } from '../core/math';
import { interval } from '../core/statistics';
import type { Config } from '../training/config/schema';
import type { Run, UpdateMetrics } from '../training/run';
import type { MetricOf } from './measures';

export const AXES = {
  updates: { title: 'Update', of: ({ update }: UpdateMetrics) => update },
  rollouts: { title: 'Rollouts', of: ({ rollouts }: UpdateMetrics) => rollouts },
  tokens: { title: 'Tokens', of: ({ decisions }: UpdateMetrics) => decisions },
};
export type Axis = keyof typeof AXES;

/** Runs on a token budget take different numbers of updates, so only tokens compare them fairly. */
export function usualAxis(configs: Config[]): Axis {
  return configs.some(({ maxTokens }) => maxTokens > 0) ? 'tokens' : 'updates';
}

/** Where the runs will end, if that is known before they do. */
export function plannedEnd(configs: Config[], axis: Axis): number | undefined {
  if (configs.length === 0 || axis !== usualAxis(configs)) return undefined;
  return Math.max(1, ...configs.map(({ updates, maxTokens }) => (axis === 'tokens' ? maxTokens : updates)));
}

/** `updates` is a limit too, so a run may end before its token budget. It then cannot be compared as an equal. */
export function budgetWarning(runs: { maxTokens: number; tokens: number }[]): string | undefined {
  const short = runs.filter(({ maxTokens, tokens }) => tokens < maxTokens).length;
  if (short === 0) return undefined;
  return `${short} of ${runs.length} runs reached the limit on updates before the token budget, so they spent fewer tokens. Allow more updates.`;
}

interface MeanPoint {
  x: number;
  y: number;
  low?: number;
  high?: number;
}

/** Each update's figure, averaged with those of the updates that ended less than `tokens` before it. */
function trailingMeans(history: UpdateMetrics[], read: MetricOf, tokens: number): (number | undefined)[] {
  let first = 0;
  return history.map(({ decisions }, last) => {
    while (first < last && decisions - history[first].decisions >= tokens) first++;
    const values = history.slice(first, last + 1).flatMap((update) => read(update) ?? []);
    return values.length > 0 ? mean(values) : undefined;
  });
}

/**
 * The mean over seeds, with its 95% interval. Seeds spend rollouts and tokens at their own pace, so at each x a seed
 * gives the update during which it spent its x-th. The curve ends where the first seed does, and only finished runs
 * count, so that every point has the same seeds. Until one has finished, the run in progress stands in.
 * Each seed is first smoothed over its last `window` tokens.
 */
export function meanCurve(runs: Run[], read: MetricOf, axis: Axis, window = 0): MeanPoint[] {
  const finished = runs.filter((run) => run.after);
  const histories = (finished.length > 0 ? finished : runs.slice(0, 1)).map(({ history }) => history);
  const count = minimum(histories.map(({ length }) => length));
  if (count === 0) return [];
  const spent = AXES[axis].of;
  const end = minimum(histories.map((history) => spent(history.at(-1)!)));
  const xs =
    histories.length === 1
      ? histories[0].map(spent)
      : range(count).map((index) => Math.round((end * (index + 1)) / count));
  const figures = histories.map((history) => trailingMeans(history, read, window));
  const cursors = histories.map(() => 0);
  return xs.flatMap((x) => {
    const values = histories.flatMap((history, seed) => {
      while (spent(history[cursors[seed]]) < x) cursors[seed]++;
      return figures[seed][cursors[seed]] ?? [];
    });
    if (values.length === 0) return [];
    const { mean: y, margin } = interval(values);
    return { x, y, ...(margin !== null && { low: y - margin, high: y + margin }) };
  });
}
