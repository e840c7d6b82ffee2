/** The leaderboard that `scripts/leaderboard.ts` measures, as the page and the docs show it. */
import { medianRollouts } from './race';

export interface Standing {
  learningRate: number;
  /** By seed. */
  rolloutsToTarget: (number | null)[];
}

export interface Leaderboard {
  /** Each preset's target reward. */
  targets: Record<string, number>;
  /** By entrant, then by preset. */
  standings: Record<string, Record<string, Standing>>;
}

export interface Entrant {
  title: string;
  estimator: string;
  settings?: Record<string, number>;
  isOracle?: boolean;
  /** It is run on the language model too. */
  isMain?: boolean;
  whenItWins: string;
}

export const ENTRANTS: Entrant[] = [
  { title: 'True credit (oracle)', estimator: 'true-credit', isOracle: true, whenItWins: '' },
  { title: 'GRPO', estimator: 'grpo', isMain: true, whenItWins: '' },
  { title: 'Dr. GRPO', estimator: 'dr-grpo', whenItWins: '' },
  { title: 'RLOO', estimator: 'rloo', whenItWins: '' },
  { title: 'OPO', estimator: 'opo', whenItWins: '' },
  { title: 'REINFORCE++', estimator: 'reinforce++', isMain: true, whenItWins: '' },
  { title: 'REINFORCE++ baseline', estimator: 'reinforce++-baseline', whenItWins: '' },
  { title: 'GDPO', estimator: 'gdpo', whenItWins: '' },
  { title: 'GRPO pass@k', estimator: 'grpo-passk', whenItWins: '' },
  { title: 'SPA', estimator: 'spa', whenItWins: '' },
  { title: 'SPA, γ = 0.5', estimator: 'spa', settings: { 'credit.gamma': 0.5 }, whenItWins: '' },
  { title: 'GiGPO', estimator: 'gigpo', isMain: true, whenItWins: '' },
  { title: 'GAE', estimator: 'gae', whenItWins: '' },
  { title: 'GAE, λ = 0.5', estimator: 'gae', settings: { 'credit.lambda': 0.5 }, whenItWins: '' },
  { title: 'VinePPO', estimator: 'vine', whenItWins: '' },
  { title: 'CoD', estimator: 'cod', isMain: true, whenItWins: '' },
  { title: 'Per task', estimator: 'per-task', isMain: true, whenItWins: '' },
  { title: 'Whole sequence', estimator: 'whole-sequence', whenItWins: '' },
];

export interface Cell {
  text: string;
  /** No other entrant but the oracle has a lower median. */
  isBest: boolean;
  detail: string;
}

/** Undefined where the entrant was not run. */
export function cellOf(
  { standings }: Leaderboard,
  { title, isOracle }: Entrant,
  preset: string,
): Cell | undefined {
  const standing = standings[title]?.[preset];
  if (!standing) return undefined;
  const medianOf = (name: string): number =>
    (standings[name]?.[preset] && medianRollouts(standings[name][preset].rolloutsToTarget)) ?? Infinity;
  const median = medianOf(title);
  const runs = standing.rolloutsToTarget.map((rollouts) => rollouts?.toLocaleString('en') ?? 'never');
  return {
    text: Number.isFinite(median) ? median.toLocaleString('en') : 'not reached',
    isBest:
      !isOracle &&
      Number.isFinite(median) &&
      ENTRANTS.every((other) => other.isOracle || medianOf(other.title) >= median),
    detail: `By seed: ${runs.join('; ')}. Learning rate ${standing.learningRate}.`,
  };
}
