import type { ReactNode } from 'react';
import type { Run, UpdateMetrics } from '../../../../training/run';
import { HistoryChart } from '../charts/HistoryChart';

type Figure = keyof NonNullable<UpdateMetrics['optimisation']> | 'flatShare';

const MEASURES: [figure: Figure, title: string, unit: string, caption: string][] = [
  ['gradientNorm', 'Gradient norm', 'Length', 'Before clipping. It tells more than the loss does.'],
  ['entropy', 'Entropy', 'Nats', 'Falls as the policy makes up its mind.'],
  ['flatShare', 'Flat groups', 'Share', 'All rollouts had one reward, so a group baseline learns nothing.'],
  [
    'clipFraction',
    'Clip fraction',
    'Share',
    'Tokens whose gradient was clipped. 0 without sample reuse or staleness.',
  ],
  ['kl', 'KL', 'Nats', 'From the policy that played the batch to the one being updated.'],
  ['loss', 'Loss', 'Loss', 'Near zero by construction when advantages are centred.'],
  ['criticLoss', 'Critic loss', 'Squared error', 'How far the critic is from its λ-return target.'],
];

export default function OptimiserPanel({ run }: { run: Run }): ReactNode {
  const measures = MEASURES.filter(([figure]) => figure !== 'criticLoss' || run.checkpoint?.critic);
  return (
    <div className="chart-grid">
      {measures.map(([figure, title, unit, caption]) => (
        <HistoryChart
          key={title}
          run={run}
          title={title}
          yLabel={unit}
          caption={caption}
          height={9}
          empty="Press Train."
          lines={[
            { name: title, read: ({ flatShare, optimisation }) => ({ flatShare, ...optimisation })[figure] },
          ]}
        />
      ))}
    </div>
  );
}
