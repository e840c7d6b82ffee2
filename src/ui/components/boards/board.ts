import type { Episode } from '../../../core/rollout';

/** A board fills its box, which is about 370 × 330 px in the Lab, and scrolls if it must. */
export interface BoardProps<Board> {
  episode: Episode;
  /** The last turn played, or −1 before the first. */
  turn: number;
  /** What the game's `board()` gave at that moment. */
  board: Board;
}
