import type { Run, UpdateMetrics } from '../../../../training/run';
import type { Point } from '../../../components/charts/series';

export function historyLine(
  { history }: Run,
  read: (metrics: UpdateMetrics) => number | null | undefined,
): Point[] {
  return history.map((metrics) => ({ x: metrics.update, y: read(metrics) ?? null }));
}

/** The axis spans the whole run from its first update, so that curves grow into a frame that stands still. */
export function updateAxis({ config, player, history }: Run): { xLabel: string; xDomain?: [number, number] } {
  return player
    ? { xLabel: 'Batch', xDomain: [1, Math.max(2, history.length)] }
    : { xLabel: 'Update', xDomain: [0, config.updates] };
}
