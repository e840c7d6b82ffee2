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
