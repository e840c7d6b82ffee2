import type { ReactNode } from 'react';
import type { Totals } from '../../analysis/diagnosis/facts';
import type { Overview } from '../../analysis/inspect/inspector';
import { Chart } from '../charts/Chart';
import { SERIES } from '../shared/colours';
import { Empty } from '../shared/Empty';

const CHARTS: {
  title: string;
  yLabel: string;
  lines: Record<string, keyof Totals>;
  yDomain?: [number, number];
}[] = [
  { title: 'Reward', yLabel: 'Mean reward', lines: { Reward: 'reward' } },
  {
    title: 'Lost signal',
    yLabel: 'Share',
    yDomain: [0, 1],
    lines: {
      'Flat groups': 'flatShare',
      'Rollouts cut short': 'truncatedShare',
      'Unscored rollouts': 'unscoredShare',
    },
  },
  {
    title: 'Mean advantage under A',
    yLabel: 'Per token or decision',
    yDomain: [0, 0],
    lines: { 'Mean advantage': 'meanAdvantage' },
  },
  {
    title: 'Length',
    yLabel: 'Tokens or decisions',
    yDomain: [0, 1],
    lines: { 'Mean length of a rollout': 'length' },
  },
];

export function OverTime({ steps }: Pick<Overview, 'steps'>): ReactNode {
  if (steps.length < 2)
    return (
      <Empty>Open several steps of a run at once, such as its whole folder, to see them over time.</Empty>
    );
  return (
    <div
      className="chart-grid"
      style={{ gridTemplateColumns: 'repeat(auto-fit, minmax(min(100%, 24rem), 1fr))' }}
    >
      {CHARTS.map(({ lines, ...chart }) => (
        <Chart
          key={chart.title}
          {...chart}
          xLabel="Step"
          height={11}
          series={Object.entries(lines).map(([name, field], index) => ({
            name,
            colour: SERIES[index],
            points: steps.map((totals) => ({ x: totals.step, y: totals[field] })),
          }))}
        />
      ))}
    </div>
  );
}
