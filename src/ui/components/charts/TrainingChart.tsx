import type { ReactNode } from 'react';
import { AXES, plannedEnd, usualAxis, type Axis } from '../../../experiments/curves';
import type { Config } from '../../../training/config/schema';
import { setParam, useParam } from '../../shell/route';
import { Chart } from './Chart';
import classes from './Chart.module.css';
import type { ChartProps, GivenSeries } from './series';

export interface TrainingChartProps extends Omit<ChartProps, 'series' | 'xLabel' | 'xDomain'> {
  /** The axis until the reader picks one. */
  axis?: Axis;
}

type Props = TrainingChartProps & { configs: Config[]; seriesOn(axis: Axis): GivenSeries[] };

/** A chart over training. Its axis's label picks updates, rollouts or tokens for the whole page, and is kept in the address. */
export function TrainingChart({ configs, seriesOn, axis: usual, ...chart }: Props): ReactNode {
  const picked = useParam('axis') ?? '';
  const axis = Object.hasOwn(AXES, picked) ? (picked as Axis) : (usual ?? usualAxis(configs));
  const series = seriesOn(axis);
  // Where the end is known, the curves grow into a frame that stands still.
  const end = Math.max(plannedEnd(configs, axis) ?? 0, ...series.map(({ points }) => points.at(-1)?.x ?? 0));
  return (
    <Chart
      {...chart}
      series={series}
      xLabel={AXES[axis].title}
      xDomain={end > 0 ? [0, end] : undefined}
      xPicker={
        <select
          className={classes.xPicker}
          aria-label="Horizontal axis"
          value={axis}
          onChange={(event) => setParam('axis', event.currentTarget.value)}
        >
          {Object.entries(AXES).map(([value, { title }]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      }
    />
  );
}
