/** The scorecard's arithmetic. Every figure has a jackknife error, from leaving out one batch at a time. No tfjs here. */
import { dot, range, ratio, sum } from '../../core/math';
import { sampleVariance, tCritical } from '../../core/statistics';
import { isClear, sizeThatMatters, verdictOn, type Difference } from '../verdict';
import { clearSign, signOf, type TrueCredit } from './measures';

/** One estimator on one batch. */
export interface Scored {
  /** As a sum over the batch's decisions. */
  gradient: Float32Array;
  /** Of the trial's turns. */
  advantages: number[];
}

/** Where a measured turn is in its batch. */
export interface TrialTurn {
  group: number;
  rollout: number;
  turn: number;
  truth: TrueCredit;
}

/** What one batch of fresh rollouts adds to the scorecard. */
export interface Trial {
  scored: Record<string, Scored>;
  /** The objective's gradient: exact, or unbiased and from other and more rollouts. */
  reference: Float32Array;
  /** All of them where the truth is exact, and else some drawn at random. */
  turns: TrialTurn[];
  groups: number;
  rollouts: number;
  /** 0 where the reference is exact. */
  referenceRollouts: number;
}

export interface Measured {
  value: number;
  /** Its standard error. */
  error: number;
}

export const MEASURES = {
  batchCosine: {
    title: 'Batch cosine',
    higherIsBetter: true,
    meaning:
      "How well one batch's gradient points along the true one, on average. Bias and noise both lower it.",
  },
  creditError: {
    title: 'Credit error',
    higherIsBetter: false,
    meaning:
      "The advantages' distance from true credit after their best rescaling, as a share of its size. 1 is no better than giving none.",
  },
  agreement: {
    title: 'Sign agreement',
    higherIsBetter: true,
    meaning: 'The share of turns with a clear true sign that get that sign. No credit counts as half.',
  },
  bias: {
    title: 'Gradient bias',
    higherIsBetter: false,
    meaning:
      '1 minus the cosine of the expected gradient to the true one, with the noise taken out. No batch is large enough to cure it.',
  },
  variance: {
    title: 'Gradient noise',
    higherIsBetter: false,
    meaning:
      "One group's variance over the squared expected gradient: about the number of groups at which signal equals noise.",
  },
};
export type Measure = keyof typeof MEASURES;

/** A measure is null where the batches cannot give it, as when noise hides the expected gradient. */
export type ScorecardRow = { estimator: string } & Record<Measure, Measured | null>;

export interface Scorecard {
  /** The highest batch cosine first. */
  rows: ScorecardRow[];
  /** By measure: the best estimator that is no oracle, and then those that are not clearly worse. */
  leaders: Record<Measure, string[]>;
  /** By estimator: its batch cosine minus GRPO's, where GRPO was scored. */
  againstGrpo: Record<string, Difference | undefined>;
  /** The cosine between the reference's two halves: near 1 if the reference can be trusted. */
  referenceCosine: number | null;
  rollouts: number;
  referenceRollouts: number;
  measuredTurns: number;
  clearTurns: number;
}

type Vector = Float64Array;

/** A figure from all the batches but one, or from all with −1. */
type Statistic = (without: number) => number;

function total(vectors: Vector[]): Float64Array {
  const result = new Float64Array(vectors[0].length);
  for (const vector of vectors)
    for (let index = 0; index < result.length; index++) result[index] += vector[index];
  return result;
}

const cosine = (a: Vector, b: Vector): number => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

function meanOf(values: number[]): Statistic {
  const all = sum(values);
  return (without) => (without < 0 ? all / values.length : (all - values[without]) / (values.length - 1));
}

/** E a · E b, without bias: the mean of a_i · b_j over different batches i and j, whose noise is independent. */
function meanProduct(a: Vector[], b: Vector[]): Statistic {
  const [totalA, totalB] = [total(a), total(b)];
  const own = a.map((one, index) => dot(one, b[index]));
  const pairs = dot(totalA, totalB) - sum(own);
  const involving = a.map((one, index) => dot(one, totalB) + dot(totalA, b[index]) - 2 * own[index]);
  const count = a.length;
  return (without) =>
    without < 0 ? pairs / (count * (count - 1)) : (pairs - involving[without]) / ((count - 1) * (count - 2));
}

/** What every estimator is held against. */
function truthOf(trials: Trial[]): { references: Float64Array[]; direction: Float64Array; truth: Statistic } {
  const references = trials.map(({ reference }) => new Float64Array(reference));
  return { references, direction: total(references), truth: meanProduct(references, references) };
}

function statisticsOf(
  trials: Trial[],
  estimator: string,
  { references, direction, truth }: ReturnType<typeof truthOf>,
): Record<Measure, Statistic> {
  const gradients = trials.map(({ scored }) => new Float64Array(scored[estimator].gradient));
  const [signal, along] = [meanProduct(gradients, gradients), meanProduct(gradients, references)];
  const power = meanOf(gradients.map((gradient) => dot(gradient, gradient)));
  const overTurns = (term: (advantage: number, truth: TrueCredit) => number): Statistic =>
    meanOf(
      trials.map(({ turns, scored }) =>
        sum(turns.map(({ truth }, turn) => term(scored[estimator].advantages[turn], truth))),
      ),
    );
  const [product, squares] = [
    overTurns((advantage, { credit }) => advantage * credit),
    overTurns((advantage) => advantage ** 2),
  ];
  // Forks add their own variance to the square of what they measure.
  const trueSquares = overTurns((_, { credit, error }) => credit ** 2 - error ** 2);
  const clear = overTurns((_, one) => Math.abs(clearSign(one)));
  const agreeing = overTurns((advantage, one) => clearSign(one) * signOf(advantage));
  const isSeen = signal(-1) > (power(-1) - signal(-1)) / trials.length;
  return {
    batchCosine: meanOf(gradients.map((gradient) => cosine(gradient, direction) || 0)),
    creditError: (at) =>
      trueSquares(at) > 0
        ? Math.sqrt(Math.max(0, 1 - ratio(Math.max(0, product(at)) ** 2, squares(at) * trueSquares(at))))
        : NaN,
    agreement: (at) => (1 + agreeing(at) / clear(at)) / 2,
    bias: (at) => (isSeen ? 1 - along(at) / Math.sqrt(signal(at) * truth(at)) : NaN),
    variance: (at) => (isSeen ? (trials[0].groups * (power(at) - signal(at))) / signal(at) : NaN),
  };
}

function jackknife(statistic: Statistic, count: number): Measured | null {
  const [value, error] = [
    statistic(-1),
    (count - 1) * Math.sqrt(sampleVariance(range(count).map(statistic)) / count),
  ];
  return Number.isFinite(value) && Number.isFinite(error) ? { value, error } : null;
}

/** The best first, and those that have no figure last. */
export function ranked(rows: ScorecardRow[], measure: Measure): ScorecardRow[] {
  const merit = (row: ScorecardRow): number =>
    row[measure] ? row[measure].value * (MEASURES[measure].higherIsBetter ? 1 : -1) : -Number.MAX_VALUE;
  return rows.toSorted((a, b) => merit(b) - merit(a));
}

export const FEWEST_TRIALS = 3;

export function scorecardOf(trials: Trial[], isOracle: (estimator: string) => boolean): Scorecard {
  const measures = Object.keys(MEASURES) as Measure[];
  const truth = truthOf(trials);
  const statistics = new Map(
    Object.keys(trials[0].scored).map((estimator) => [estimator, statisticsOf(trials, estimator, truth)]),
  );
  const rows = [...statistics].map(([estimator, own]) => ({
    estimator,
    ...Object.fromEntries(measures.map((measure) => [measure, jackknife(own[measure], trials.length)])),
  })) as ScorecardRow[];
  /** Batch for batch. */
  const differenceOf = (measure: Measure, name: string, reference: string): Difference | undefined => {
    const [own, other] = [name, reference].map((one) => statistics.get(one)?.[measure]);
    const measured = own && other && jackknife((at) => own(at) - other(at), trials.length);
    if (!measured) return undefined;
    const gap = { mean: measured.value, margin: tCritical(trials.length - 1) * measured.error };
    const size = sizeThatMatters(measure === 'variance' ? 'amount' : 'rate', other(-1));
    return { ...gap, verdict: verdictOn(gap, size) };
  };
  const leadersBy = (measure: Measure): string[] => {
    const names = ranked(rows, measure).flatMap((row) =>
      row[measure] && !isOracle(row.estimator) ? row.estimator : [],
    );
    return names.filter((name) => !isClear(differenceOf(measure, name, names[0])?.verdict));
  };
  const half = (parity: number): Float64Array =>
    total(
      trials.filter((_, index) => index % 2 === parity).map(({ reference }) => new Float64Array(reference)),
    );
  const turns = trials.flatMap((trial) => trial.turns);
  return {
    rows: ranked(rows, 'batchCosine'),
    leaders: Object.fromEntries(
      measures.map((measure) => [measure, leadersBy(measure)]),
    ) as Scorecard['leaders'],
    againstGrpo: Object.fromEntries(
      rows.map(({ estimator }) => [estimator, differenceOf('batchCosine', estimator, 'grpo')]),
    ),
    referenceCosine: cosine(half(0), half(1)) || null,
    rollouts: sum(trials.map((trial) => trial.rollouts)),
    referenceRollouts: sum(trials.map((trial) => trial.referenceRollouts)),
    measuredTurns: turns.length,
    clearTurns: turns.filter(({ truth }) => clearSign(truth) !== 0).length,
  };
}

export function describeLeaders(leaders: string[], measure: string): string {
  if (leaders.length === 0) return `No estimator has a figure for ${measure}.`;
  if (leaders.length === 1) return `${leaders[0]} wins on ${measure}.`;
  return `${new Intl.ListFormat('en-GB').format(leaders)} share the lead on ${measure}.`;
}
