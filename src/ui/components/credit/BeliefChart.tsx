import type { ReactNode } from 'react';
import { potentialsOf, trapStart } from '../../../experiments/beliefs/trap';
import type { Episode } from '../../../core/rollout';
import { Chart } from '../charts/Chart';
import { NEUTRAL } from '../colours';

/** How far the agent's belief is from the truth, turn by turn, beside an ideal observer's. */
export default function BeliefChart({ episode }: { episode: Episode }): ReactNode {
  const potentials = potentialsOf(episode);
  const last = potentials.length - 1;
  const trap = trapStart(potentials.map(({ agent }) => agent));
  const line = (of: 'agent' | 'bayes'): { x: number; y: number }[] =>
    potentials.map((point, x) => ({ x, y: point[of] }));
  const verdict =
    trap === undefined
      ? 'No trap in this rollout.'
      : `Trapped: Ψ never falls below where it stood ${trap === 0 ? 'at the start' : `after turn ${trap}`}.`;
  return (
    <Chart
      title="Belief"
      xLabel="Turn"
      yLabel="Potential Ψ"
      xDomain={[0, episode.turns.length]}
      yDomain={[0, 0]}
      height={11}
      series={[
        { name: "The agent's own", points: line('agent') },
        { name: 'Bayesian', colour: NEUTRAL, dashed: true, points: line('bayes') },
      ]}
      shades={trap === undefined ? [] : [{ from: trap, to: last, label: 'Trap' }]}
      marks={episode.cut ? [{ x: episode.cut.turn + 1, label: 'Cut' }] : []}
      caption={`Ψ is a belief's distance from the truth; the Bayesian one is on the same replies. ${verdict}`}
    />
  );
}
