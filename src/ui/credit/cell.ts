import type { Episode, Rollout } from '../../core/rollout';

/** A turn of a group. `turn` counts over the whole rollout, as `turnsOf` does. */
export interface Cell {
  rollout: number;
  turn: number;
}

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
