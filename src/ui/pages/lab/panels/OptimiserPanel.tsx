import type { ReactNode } from 'react';
import type { Run, UpdateMetrics } from '../../../../training/run';
import { SERIES } from '../../../components/colours';
import { HistoryChart } from '../charts/HistoryChart';

type Measure = [
  title: string,
  unit: string,
  caption: string,
  read: (metrics: UpdateMetrics) => number | undefined,
];

const MEASURES: Measure[] = [
  [
    'Gradient norm',
    'Length',
    'Before clipping. It tells more than the loss does.',
    (m) => m.optimisation?.gradientNorm,
  ],
  ['Entropy', 'Nats', 'Falls as the policy makes up its mind.', (m) => m.optimisation?.entropy],
  [
    'Flat groups',
    'Share',
    'All rollouts had one reward, so a group baseline learns nothing.',
    (m) => m.flatShare,
  ],
  [
    'Clip fraction',
    'Share',
    'Tokens whose gradient was clipped. 0 without sample reuse or staleness.',
    (m) => m.optimisation?.clipFraction,
  ],
  [
    'KL',
    'Nats',
    'From the policy that played the batch to the one being updated.',
    (m) => m.optimisation?.kl,
  ],
  ['Loss', 'Loss', 'Near zero by construction when advantages are centred.', (m) => m.optimisation?.loss],
];
const CRITIC: Measure = [
  'Critic loss',
  'Squared error',
  'How far the critic is from its λ-return target.',
  (m) => m.optimisation?.criticLoss,
];

export default function OptimiserPanel({ run }: { run: Run }): ReactNode {
  return (
    <div className="chart-grid">
      {[...MEASURES, ...(run.checkpoint?.critic ? [CRITIC] : [])].map(([title, unit, caption, read]) => (
        <HistoryChart
          key={title}
          run={run}
          title={title}
          yLabel={unit}
          caption={caption}
          height={9}
          empty="Press Train."
          lines={[{ name: title, colour: SERIES[0], read }]}
        />
      ))}
    </div>
  );
}
