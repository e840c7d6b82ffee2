import type { ReactNode } from 'react';
import type { Run } from '../../../training/run';
import { Chart } from '../../charts/Chart';
import type { Series } from '../../charts/series';
import { NEUTRAL, SERIES } from '../../shared/colours';
import { historyLine, updateAxis } from './historyLine';

export function DriftChart({ run, height = 8 }: { run: Run; height?: number }): ReactNode {
  const { reweight } = run.config.credit;
  const raw = {
    name: reweight ? 'Before' : 'Mean advantage',
    colour: SERIES[0],
    points: historyLine(run, (metrics) => metrics.meanAdvantage),
  };
  const reweighted: Series[] = [
    {
      name: 'Reweighted',
      colour: SERIES[1],
      points: historyLine(run, (metrics) => metrics.reweightedMeanAdvantage),
    },
    {
      name: 'Temperature',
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
      yLabel={run.player ? 'Per token' : 'Per decision'}
      rightLabel={reweight ? 'Temperature' : undefined}
      rightLogTicks={[0.8, 3, 10, 30, 100]}
      height={height}
      yDomain={[0, 0]}
      empty="Drifts below zero when the worse episodes are also the longer ones."
      series={reweight ? [raw, ...reweighted] : [raw]}
    />
  );
}
