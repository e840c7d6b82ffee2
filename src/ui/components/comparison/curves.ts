import { interval } from '../../../core/statistics';
import { mean } from '../../../core/math';
import type { MetricOf } from '../../../experiments/measures';
import { rolloutsSpent, type Run } from '../../../training/run';
import type { Point, Series } from '../charts/series';
import { SERIES } from '../colours';
import type { Results } from './runVariants';

export type Axis = 'update' | 'decisions' | 'rollouts';

/**
 * The mean over seeds at each update, with its 95% interval. Only finished runs count, so that the
 * number of seeds is the same all along; until there is one, the run in progress stands in.
 */
export function meanCurve(runs: Run[], read: MetricOf, axis: Axis = 'update'): Point[] {
  const finished = runs.filter((run) => run.after);
  const counted = finished.length > 0 ? finished : runs.slice(0, 1);
  return counted[0].history.flatMap((_, index) => {
    const moments = counted.map((run) => run.history[index]);
    const values = moments.flatMap((metrics) => read(metrics) ?? []);
    if (values.length === 0) return [];
    const { mean: y, margin } = interval(values);
    return {
      x: mean(
        moments.map((metrics) =>
          axis === 'rollouts' ? rolloutsSpent(counted[0].config, metrics) : metrics[axis],
        ),
      ),
      y,
      ...(margin !== null && { low: y - margin, high: y + margin }),
    };
  });
}

export function variantSeries(
  { labels, results }: { labels: string[]; results: Results },
  read: MetricOf,
  axis?: Axis,
): Series[] {
  return results.map((runs, index) => ({
    name: labels[index],
    colour: SERIES[index],
    points: meanCurve(runs, read, axis),
  }));
}

/** A t interval over few seeds reaches far past 0 and 1, where a share cannot be. Curves that leave that range are no shares. */
export function asShares(series: Series[]): Series[] {
  if (series.some(({ points }) => points.some(({ y }) => y! < 0 || y! > 1))) return series;
  const cut = (point: Point): Point =>
    point.low === undefined
      ? point
      : { ...point, low: Math.max(0, point.low), high: Math.min(1, point.high!) };
  return series.map((one) => ({ ...one, points: one.points.map(cut) }));
}
