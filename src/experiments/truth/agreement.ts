/** Every estimator's advantages on a recorded run, held against the true credit that its forks show. */
import { fixed, percent } from '../../core/format';
import { maximum, mean, sum } from '../../core/math';
import type { GroupCredit } from '../../core/rollout';
import { signOf } from './measures';
import type { RolloutTruth } from './runTruth';
import { clearSign } from './values';

export type Advantages = Record<string, GroupCredit[]>;

export interface Agreement {
  estimator: string;
  /** Over the turns that were forked on both sides. Null if either does not vary. */
  correlation: number | null;
  /** Of the turns whose true credit is clear, the share whose advantage has its sign. */
  rightSign: number | null;
  /** Of the decisive turns, the share that it singles out in their rollouts. A tie counts as a guess among the tied. */
  findsDecisive: number | null;
}

export const AGREEMENTS = {
  findsDecisive: 'Finds the decisive turn',
  rightSign: 'Right sign',
  correlation: 'Correlation',
} satisfies Partial<Record<keyof Agreement, string>>;

/** In the order of `AGREEMENTS`. */
export function agreementCells({ findsDecisive, rightSign, correlation }: Agreement): string[] {
  const shown = (value: number | null, write: (value: number) => string): string =>
    value === null ? '–' : write(value);
  return [shown(findsDecisive, percent), shown(rightSign, percent), shown(correlation, fixed)];
}

function correlation(pairs: [number, number][]): number | null {
  const [meanX, meanY] = [0, 1].map((side) => mean(pairs.map((pair) => pair[side])));
  const moment = (of: (x: number, y: number) => number): number =>
    sum(pairs.map(([x, y]) => of(x - meanX, y - meanY)));
  const spread = Math.sqrt(moment((x) => x * x) * moment((_, y) => y * y));
  return spread > 1e-9 ? moment((x, y) => x * y) / spread : null;
}

const shareOf = (hits: number[]): number | null => (hits.length > 0 ? mean(hits) : null);

/** The best at finding decisive turns comes first. */
export function agreementsOf(truths: RolloutTruth[], advantages: Advantages): Agreement[] {
  const rows = Object.entries(advantages).map(([estimator, credits]): Agreement => {
    const along = ({ group, rollout }: RolloutTruth): number[] =>
      credits[group][rollout].map(({ advantage }) => advantage);
    const turns = truths.flatMap((truth) =>
      along(truth).map((given, turn) => ({ given, truth: truth.credits[turn] })),
    );
    const finds = truths.flatMap((truth) => {
      if (truth.decisive === undefined) return [];
      const pushes = along(truth).map((given) => given * clearSign(truth.credits[truth.decisive!]));
      const isTop = pushes.map((push) => signOf(push - maximum(pushes)) === 0);
      return isTop[truth.decisive] ? 1 / isTop.filter(Boolean).length : 0;
    });
    const clear = turns.filter(({ truth }) => clearSign(truth) !== 0);
    return {
      estimator,
      correlation: correlation(
        turns.filter(({ truth }) => truth.samples > 0).map(({ given, truth }) => [given, truth.mean]),
      ),
      rightSign: shareOf(clear.map(({ given, truth }) => Number(signOf(given) === clearSign(truth)))),
      findsDecisive: shareOf(finds),
    };
  });
  const lead = (a: number | null, b: number | null): number => Number(((b ?? -1) - (a ?? -1)).toFixed(6));
  return rows.sort((a, b) => lead(a.findsDecisive, b.findsDecisive) || lead(a.correlation, b.correlation));
}
