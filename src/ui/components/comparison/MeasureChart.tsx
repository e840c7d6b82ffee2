import type { ReactNode } from 'react';
import { maximum } from '../../../core/math';
import { Chart } from '../charts/Chart';
import type { ChartProps } from '../charts/series';
import { asShares, variantSeries, type Axis } from './curves';
import type { Experiment } from './experiment';
import type { Measure } from '../../../experiments/measures';

type Props = Partial<ChartProps> & { experiment: Experiment; measure: Measure; axis?: Axis };

/** One curve per variant: the mean over seeds in a 95% band. */
export function MeasureChart({ experiment, measure, axis = 'update', ...chart }: Props): ReactNode {
  const updates = maximum(
    experiment.results.map(([run]) => run.config.updates),
    1,
  );
  const series = variantSeries(experiment, measure.curve, axis);
  return (
    <Chart
      title={measure.title}
      xLabel={{ update: 'Update', decisions: 'Decisions', rollouts: 'Rollouts spent' }[axis]}
      xDomain={axis === 'update' && experiment.results.length > 0 ? [0, updates] : undefined}
      yLabel={measure.title}
      yDomain={measure.range}
      series={measure.scale === 'rate' ? asShares(series) : series}
      caption={
        experiment.results[0]?.length > 1 && 'During training: the mean over finished seeds, in its 95% band.'
      }
      {...chart}
    />
  );
}
