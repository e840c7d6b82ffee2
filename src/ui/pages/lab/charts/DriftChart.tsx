import type { ReactNode } from 'react';
import type { Run } from '../../../../training/run';
import { Chart } from '../../../components/charts/Chart';
import type { Series } from '../../../components/charts/series';
import { NEUTRAL, SERIES } from '../../../components/colours';
import { HUMAN } from '../../../shell/currentRun/store';
import { historyLine, updateAxis } from './historyLine';

export function DriftChart({ run, height = 7 }: { run: Run; height?: number }): ReactNode {
  const { reweight, whiten } = run.config.credit;
  const raw = {
    name: reweight || whiten ? 'Before' : 'Mean advantage',
    colour: SERIES[0],
    points: historyLine(run, (metrics) => metrics.meanAdvantage),
  };
  const [adjusted, scale]: Series[] = [
    {
      name: reweight ? 'Reweighted' : 'Whitened',
      colour: SERIES[1],
      points: historyLine(run, (metrics) => metrics.reweightedMeanAdvantage),
    },
    {
      name: 'T',
      colour: NEUTRAL,
      kind: 'dots',
      right: true,
      points: historyLine(run, (metrics) => metrics.temperature),
    },
  ];
  return (
    <Chart
      {...updateAxis(run)}
      title="Mean advantage"
      yLabel={run.player && run.player !== HUMAN ? 'Per token' : 'Per decision'}
      rightLabel={reweight ? 'Reweighting’s T' : undefined}
      rightLogTicks={[0.8, 3, 10, 30, 100]}
      height={height}
      // Enough that rounding noise around an exact zero does not fill the chart.
      yDomain={[-0.002, 0.002]}
      empty="Drifts below zero when the worse episodes are also the longer ones."
      series={reweight ? [raw, adjusted, scale] : whiten ? [raw, adjusted] : [raw]}
    />
  );
}
