/**
 * How an estimator explains one turn's advantage: an expression over its named terms, what each term
 * means, and which turns' rewards went into it. The values are its own working, never computed again.
 */
import { turnReward, type Cell, type Episode, type Turn } from '../../core/rollout';

/** A turn, with its episode's index `slot` and its own `index` in that episode. */
export interface Place extends Cell {
  slot: number;
  index: number;
  episode: Episode;
  played: Turn;
  /** The estimator's working there. */
  terms: Record<string, number>;
}

export interface Scene {
  chosen: Place;
  /** The turns of the chosen one's rollout. */
  own: Place[];
  /** The turns of each rollout that is scored and has a turn of the agent's, the chosen one's included. */
  peers: Place[][];
}

/** A term's name, or two expressions with what joins them. */
export type Expression = string | [Expression, '+' | '−' | '×' | '/', Expression];

export interface Term {
  /** Its key among the estimate's terms. */
  name: string;
  symbol: string;
  title: string;
  meaning: string;
  /** The numbers that it was made from. */
  working?: { label: string; values: number[]; remark?: string };
  /** The turns whose rewards went into it, if any did. */
  sources?: Cell[];
}

export interface Explanation {
  tex: string;
  expression: Expression;
  terms: Term[];
}

export const CENTRED: Expression = ['return', '−', 'baseline'];

export const isOwn = ({ played }: Place): boolean => !played.masked;

/** Whether a turn is at the chosen one's place in its own rollout, or after it. */
export function isFromHereOn({ slot, index }: Place, chosen: Place): boolean {
  return slot > chosen.slot || (slot === chosen.slot && index >= chosen.index);
}

export function returnTerm(meaning: string, sources: Place[], remark?: string): Term {
  const values = sources.map(({ played }) => turnReward(played)).filter((reward) => reward !== 0);
  const working = { label: values.length > 0 ? 'Rewards' : 'No reward', values, remark };
  return { name: 'return', symbol: 'R', title: 'Return', meaning, working, sources };
}

/** The return of an estimator that discounts, from the chosen turn on. */
export function toComeTerm(
  { chosen, own }: Scene,
  gamma: number,
  meaning = 'The discounted reward from this turn on.',
): Term {
  const sources = own.filter((source) => isFromHereOn(source, chosen));
  return returnTerm(meaning, sources, `with γ = ${gamma}`);
}

export function baselineTerm(meaning: string, sources: Place[], values: number[] = []): Term {
  const working = values.length > 0 ? { label: 'Returns', values } : undefined;
  return { name: 'baseline', symbol: 'b', title: 'Baseline', meaning, working, sources };
}

export function scaleTerm(meaning: string, sources: Place[]): Term {
  return { name: 'scale', symbol: 's', title: 'Scale', meaning, sources };
}

/** (A − mean) / spread */
export function standardised({ tex, expression, terms }: Explanation, mean: Term, spread: Term): Explanation {
  return {
    tex,
    expression: [[expression, '−', mean.name], '/', spread.name],
    terms: [...terms, mean, spread],
  };
}

export interface Comparison {
  tex: string;
  /** What the return, the baseline and any scale mean. */
  returns: string;
  baseline: string;
  scale?: string;
  remark?: string;
  /** Whether a turn's reward enters its rollout's return. */
  feeds(source: Place): boolean;
  /** The return that a rollout adds to the baseline, if it takes part. */
  returnOf(turns: Place[]): number | undefined;
}

/** The explanation of A = (R − b) / s, where b and s come from the group's other returns. */
export function explainComparison({ own, peers }: Scene, comparison: Comparison): Explanation {
  const { tex, feeds, returnOf, scale } = comparison;
  const taking = peers.filter((turns) => returnOf(turns) !== undefined);
  const sources = taking.flat().filter(feeds);
  const values = taking.map((turns) => returnOf(turns)!);
  const terms: Term[] = [
    returnTerm(comparison.returns, own.filter(feeds), comparison.remark),
    baselineTerm(comparison.baseline, sources, values),
  ];
  if (!scale) return { tex, expression: CENTRED, terms };
  return { tex, expression: [CENTRED, '/', 'scale'], terms: [...terms, scaleTerm(scale, sources)] };
}

/** For estimators that give all turns of a rollout one number. */
export const WHOLE_ROLLOUT = {
  returns: "The rollout's total reward.",
  baseline: "The mean of the group's returns.",
  feeds: () => true,
  returnOf: (turns) => turns.find(isOwn)?.terms.return,
} satisfies Partial<Comparison>;

/** For estimators that compare each episode with the same one of the other rollouts. */
export function sameEpisode({ slot }: Place): Pick<Comparison, 'baseline' | 'returnOf'> {
  return {
    baseline: "The mean of the group's returns for this same episode.",
    returnOf: (turns) => turns.find((turn) => turn.slot === slot && isOwn(turn))?.terms.return,
  };
}
