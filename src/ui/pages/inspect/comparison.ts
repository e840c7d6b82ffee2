/** Two scorings of one group, cell against cell. */
import { largestSize, range, sum } from '../../../core/math';
import { rolloutReward, turnsOf } from '../../../core/rollout';
import type { Scored } from '../../../workers/roles/inspect';
import { signOf } from '../../../experiments/truth/measures';
import { cellKey } from '../../components/credit/cell';

export interface Comparison {
  /** The cells that one side pushes up and the other down. */
  flips: Set<string>;
  /** Turns that only one side moves at all. */
  silenced: number;
  turns: number;
  largestGap: number;
}

export function compare(one: Scored, other: Scored): Comparison {
  const cells = one.credit.flatMap((turns, rollout) =>
    turns.map(({ advantage }, turn) => ({
      rollout,
      turn,
      a: advantage,
      b: other.credit[rollout][turn].advantage,
    })),
  );
  return {
    flips: new Set(cells.filter(({ a, b }) => signOf(a) * signOf(b) < 0).map(cellKey)),
    silenced: cells.filter(({ a, b }) => (signOf(a) === 0) !== (signOf(b) === 0)).length,
    turns: cells.length,
    largestGap: largestSize(cells.map(({ a, b }) => a - b)),
  };
}

/** The lowest key comes first. */
export const ROLLOUT_SORTS: Record<string, (scored: Scored, rollout: number) => number> = {
  'Log order': (_, rollout) => rollout,
  'By reward': ({ group }, rollout) => -(rolloutReward(group.rollouts[rollout]) ?? -Number.MAX_VALUE),
  'By length': ({ group }, rollout) => -sum(turnsOf(group.rollouts[rollout]).map((turn) => turn.tokens)),
};

export function rolloutOrder(scored: Scored, sort: string): number[] {
  const keys = range(scored.credit.length).map((rollout) => ROLLOUT_SORTS[sort](scored, rollout));
  return range(keys.length).sort((a, b) => keys[a] - keys[b]);
}
