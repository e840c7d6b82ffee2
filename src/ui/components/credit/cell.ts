import { turnsOf, type Cell, type Episode, type Group, type Rollout } from '../../../core/rollout';

export type { Cell };

/** The rollout-wide index of each episode's first turn. */
export function episodeStarts({ episodes }: Rollout): number[] {
  let start = 0;
  return episodes.map(({ turns }) => (start += turns.length) - turns.length);
}

/** The episode that holds a rollout's turn, and the turn's index within it. */
export function locate(rollout: Rollout, turn: number): { episode: Episode; index: number } {
  const starts = episodeStarts(rollout);
  const at = starts.findLastIndex((start) => start <= turn);
  return { episode: rollout.episodes[at], index: turn - starts[at] };
}

export function cellKey({ rollout, turn }: Cell): string {
  return `${rollout} ${turn}`;
}

/** The last turn that counts. A forced answer after a cut still does. */
export function lastKept({ turns, cut }: Episode): number {
  const removes = cut && turns.slice(cut.turn + 1).every((turn) => turn.masked);
  return removes ? Math.min(cut.turn, turns.length - 1) : turns.length - 1;
}

/** Why a turn has no credit to explain, if it has none. */
export function exclusionOf({ rollouts }: Group, { rollout, turn }: Cell): string | undefined {
  const { unscored } = rollouts[rollout];
  if (unscored !== undefined)
    return `This rollout is unscored (${unscored}), so it gets no credit and stays out of every baseline.`;
  return turnsOf(rollouts[rollout])[turn].masked
    ? "This turn is masked: it is not the agent's own work, or it comes after a cut. It gets no credit."
    : undefined;
}
