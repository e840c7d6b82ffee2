import type { ReactNode } from 'react';
import { turnsOf, type Rollout, type Turn } from '../../../../core/rollout';
import type { RolloutTruth } from '../../../../experiments/truth/runTruth';
import { Hint } from '../../../components/blocks';
import { Chart } from '../../../components/charts/Chart';
import { fixed, signed } from '../../../components/format';
import { Transcript } from './Transcript';

function Branch({ title, turns, closing }: { title: string; turns: Turn[]; closing?: string }): ReactNode {
  return (
    <section aria-label={title} style={{ minWidth: 0 }}>
      <h3 className="card-title">{title}</h3>
      <div style={{ display: 'flex', maxHeight: '22rem', marginTop: '0.375rem' }}>
        <Transcript episode={{ turns, closing }} fromStart />
      </div>
    </section>
  );
}

export function verdictOf({ decisive, doubt, credits }: RolloutTruth): string {
  if (decisive === undefined)
    return doubt === undefined
      ? 'No turn stands out from luck.'
      : 'No turn is clear yet: it needs more forks.';
  const { mean, low, high } = credits[decisive];
  return `Turn ${decisive + 1} ${mean < 0 ? 'lost' : 'won'} it: ${signed(mean)} (${signed(low)} to ${signed(high)}).`;
}

interface Props {
  name: string;
  rollout: Rollout;
  truth: RolloutTruth;
}

/** The value along one rollout, and at its decisive turn what it said beside a reply that ended the other way. */
export function RolloutValue({ name, rollout, truth }: Props): ReactNode {
  const { values, decisive, contrast, reward } = truth;
  const points = values.map(({ mean, low, high, samples }, x) =>
    samples > 0 ? { x, y: mean, low, high } : { x, y: null },
  );
  return (
    <>
      <Chart
        title={`Value along ${name}`}
        series={[{ name: 'Expected reward', points }]}
        xLabel="Turns played"
        yLabel="Expected reward"
        xDomain={[0, values.length - 1]}
        yDomain={[0, 1]}
        shades={
          decisive === undefined ? [] : [{ from: decisive, to: decisive + 1, label: `Turn ${decisive + 1}` }]
        }
        caption={`${verdictOf(truth)} Each point is the mean reward of play from there on, and the band is its 95% interval.`}
      />
      {decisive !== undefined && (
        <div className="chart-grid">
          <Branch
            title={`As played from turn ${decisive + 1}: reward ${fixed(reward)}`}
            turns={turnsOf(rollout).slice(decisive)}
            closing={rollout.episodes.at(-1)?.closing}
          />
          {contrast ? (
            <Branch title={`With another reply: reward ${fixed(contrast.reward)}`} {...contrast} />
          ) : (
            <Hint size="sm">No fork with another reply at this turn ended the other way.</Hint>
          )}
        </div>
      )}
    </>
  );
}
