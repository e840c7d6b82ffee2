import type { ReactNode } from 'react';
import { meanCurve, type Axis } from '../../../experiments/curves';
import type { Measure } from '../../../experiments/measures';
import { asShares, FigureSource, type Series } from '../charts/series';
import { TrainingChart, type TrainingChartProps } from '../charts/TrainingChart';
import { SERIES } from '../colours';
import { describeVariants } from '../settings/words';
import type { Experiment } from './experiment';

interface Props extends Partial<TrainingChartProps> {
  experiment: Experiment;
  measure: Measure;
  /** The index of a variant whose line would hide another's. */
  dashed?: number;
}

/** One curve per variant: the mean over seeds in a 95% band. */
export function MeasureChart({
  experiment: { labels, results },
  measure,
  dashed,
  ...chart
}: Props): ReactNode {
  function seriesOn(axis: Axis): Series[] {
    const series = results.map((runs, index) => ({
      name: labels[index],
      colour: SERIES[index],
      dashed: index === dashed,
      points: meanCurve(runs, measure.curve, axis),
    }));
    return measure.scale === 'rate' ? asShares(series) : series;
  }
  return (
    <FigureSource value={() => describeVariants(labels, results)}>
      <TrainingChart
        title={measure.title}
        yLabel={measure.title}
        yDomain={measure.range}
        configs={results.map(([run]) => run.config)}
        seriesOn={seriesOn}
        caption={results[0]?.length > 1 && 'During training: the mean over seeds, in its 95% t interval.'}
        {...chart}
      />
    </FigureSource>
  );
}
