/** Will T3 help? Two numbers of a frozen policy, which cost no training, and the side that they point to. */
import { percent } from '../../core/format';
import { ratio, sum } from '../../core/math';
import type { Episode } from '../../core/rollout';

export interface CutNumbers {
  rollouts: number;
  /** How many of them T3's rule would cut. */
  cut: number;
  /** The share of those that win when they are left uncut. */
  winsAfterCut: number;
  /** The share of all the tokens of uncut play that come after the turn of a cut. */
  tokensAfterCut: number;
}

/** Each rollout as it went uncut, and the turn after which the rule would have cut it. */
export function cutNumbers(played: { episode: Episode; cutAfter?: number }[]): CutNumbers {
  const cut = played.filter(({ cutAfter }) => cutAfter !== undefined);
  const tokensFrom = ({ turns }: Episode, first: number): number =>
    sum(turns.slice(first).map(({ tokens }) => tokens));
  return {
    rollouts: played.length,
    cut: cut.length,
    winsAfterCut: ratio(cut.filter(({ episode }) => episode.solved).length, cut.length),
    tokensAfterCut: ratio(
      sum(cut.map(({ episode, cutAfter }) => tokensFrom(episode, cutAfter! + 1))),
      sum(played.map(({ episode }) => tokensFrom(episode, 0))),
    ),
  };
}

const MOST_WINS = 0.25;
const LEAST_TOKENS = 0.5;

export const FORECAST_RULE = `T3 is expected to beat no cuts, for the same tokens, if under ${percent(MOST_WINS)} of the rollouts that it would cut go on to win, and over ${percent(LEAST_TOKENS)} of all tokens come after a cut.`;

export function expectsGain({
  winsAfterCut,
  tokensAfterCut,
}: Pick<CutNumbers, 'winsAfterCut' | 'tokensAfterCut'>): boolean {
  return winsAfterCut < MOST_WINS && tokensAfterCut > LEAST_TOKENS;
}
