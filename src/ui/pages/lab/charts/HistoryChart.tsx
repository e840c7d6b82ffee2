import type { ReactNode } from 'react';
import { AXES, plannedEnd, type Axis } from '../../../../experiments/curves';
import type { Run, UpdateMetrics } from '../../../../training/run';
import { Chart } from '../../../components/charts/Chart';
import type { GivenSeries } from '../../../components/charts/series';
import { TrainingChart, type TrainingChartProps } from '../../../components/charts/TrainingChart';
import { NEUTRAL } from '../../../components/colours';

export interface Line extends Omit<GivenSeries, 'points'> {
  read(metrics: UpdateMetrics): number | null | undefined;
}

interface Props extends TrainingChartProps {
  run: Run;
  lines: Line[];
  /** A dashed line across the whole chart. */
  level?: { name: string; y: number };
}

/** Figures of one run, update by update. */
export function HistoryChart({ run: { config, history, player }, lines, level, ...chart }: Props): ReactNode {
  function seriesOn(axis: Axis): GivenSeries[] {
    const xs = history.map(AXES[axis].of);
    const series = lines.map(({ read, ...look }) => ({
      ...look,
      points: history.map((metrics, index) => ({ x: xs[index], y: read(metrics) ?? null })),
    }));
    if (!level) return series;
    const ends = [0, Math.max(xs.at(-1) ?? 0, plannedEnd([config], axis) ?? 0)];
    const points = ends.map((x) => ({ x, y: level.y }));
    return [...series, { name: level.name, colour: NEUTRAL, dashed: true, points }];
  }
  if (!player) return <TrainingChart {...chart} configs={[config]} seriesOn={seriesOn} />;
  return (
    <Chart
      {...chart}
      xLabel="Batch"
      xDomain={[1, Math.max(2, history.length)]}
      series={seriesOn('updates')}
    />
  );
}
