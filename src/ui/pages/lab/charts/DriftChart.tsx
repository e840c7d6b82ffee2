import type { ReactNode } from 'react';
import type { Run } from '../../../../training/run';
import { NEUTRAL, SERIES } from '../../../components/colours';
import { HistoryChart, type Line } from './HistoryChart';

export function DriftChart({ run }: { run: Run }): ReactNode {
  const { reweight, whiten } = run.config.credit;
  const [raw, adjusted, scale]: Line[] = [
    {
      name: reweight || whiten ? 'Raw' : 'Mean advantage',
      colour: SERIES[0],
      read: (m) => m.meanAdvantage,
    },
    { name: reweight ? 'Reweighted' : 'Whitened', colour: SERIES[1], read: (m) => m.reweightedMeanAdvantage },
    { name: 'T', colour: NEUTRAL, kind: 'dots', right: true, read: (m) => m.temperature },
  ];
  return (
    <HistoryChart
      run={run}
      title="Mean advantage"
      yLabel="Per token"
      rightLabel={reweight ? 'Reweighting’s T' : undefined}
      rightLogTicks={[0.8, 3, 10, 30, 100]}
      height={7}
      // Enough that rounding noise around an exact zero does not fill the chart.
      yDomain={[-0.002, 0.002]}
      empty="Drifts below zero when the worse episodes are also the longer ones."
      lines={reweight ? [raw, adjusted, scale] : whiten ? [raw, adjusted] : [raw]}
    />
  );
}
