import type { ReactNode } from 'react';
import { meanCurve, type Axis } from '../../../experiments/curves';
import type { Measure } from '../../../experiments/measures';
import { asShares, FigureSource, type GivenSeries } from '../charts/series';
import { TrainingChart, type TrainingChartProps } from '../charts/TrainingChart';
import { describeVariants } from '../settings/words';
import type { Compared } from './experiment';

interface Props extends Partial<TrainingChartProps> {
  experiment: Compared;
  measure: Measure;
  /** The index of a variant whose line would hide another's. */
  dashed?: number;
  /** Averages a rate over a stretch of the runs' token budget, if they have one. One small batch is mostly noise. */
  smooths?: boolean;
}

const SMOOTHED_SHARE = 1 / 5;

/** One curve per variant: the mean over seeds in a 95% band. */
export function MeasureChart({
  experiment: { labels, results },
  measure,
  dashed,
  smooths,
  ...chart
}: Props): ReactNode {
  const budget = results[0]?.[0].config.maxTokens ?? 0;
  const window = smooths && measure.scale === 'rate' ? Math.round(budget * SMOOTHED_SHARE) : 0;
  const caption = [
    results[0]?.length > 1 && 'During training: the mean over seeds, in its 95% t interval.',
    window > 0 && `Each point averages the last ${window.toLocaleString('en')} tokens.`,
  ];
  function seriesOn(axis: Axis): GivenSeries[] {
    const series = results.map((runs, index) => ({
      name: labels[index],
      dashed: index === dashed,
      points: meanCurve(runs, measure.curve, axis, window),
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
        caption={caption.filter(Boolean).join(' ') || undefined}
        {...chart}
      />
    </FigureSource>
  );
}
