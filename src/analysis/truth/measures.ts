/** What true credit and the scorecard measure, and their arithmetic. No tfjs here, so the page can use it. */
import { mean, ratio, sum } from '../../core/math';
import { sampleVariance } from '../../core/statistics';

export const TRUE_REWARDS = {
  task: {
    title: 'Task score',
    meaning: "the task's own score, summed without discount to the end of the rollout",
  },
  shaped: {
    title: 'Shaped reward',
    meaning: 'the shaped training reward, summed without discount to the end of the rollout',
  },
};
export type TrueReward = keyof typeof TRUE_REWARDS;

/** Given the hidden state, and with the policy frozen. */
export interface TrueCredit {
  /** The mean reward still to come if the action is kept, and if it is drawn again. */
  q: number;
  v: number;
  /** Q − V, and its standard error. */
  credit: number;
  error: number;
  /** Continuations behind each of Q and V. */
  forks: number;
}

/** Half the width of the 95% interval. */
export function marginOf({ error }: TrueCredit): number {
  return 1.96 * error;
}

/** The true credit's sign, or 0 when its interval holds 0. */
export function clearSign(truth: TrueCredit): number {
  return Math.abs(truth.credit) > marginOf(truth) + 1e-9 ? Math.sign(truth.credit) : 0;
}

/** An advantage's sign, with float32's rounding counted as 0. */
export function signOf(advantage: number): number {
  return Math.abs(advantage) < 1e-6 ? 0 : Math.sign(advantage);
}

/** What one batch of fresh rollouts adds to the scorecard. */
export interface Trial {
  /** Each estimator's policy gradient on this batch, as a sum over its decisions. */
  gradients: Record<string, Float32Array>;
  /** The unbiased gradient of the objective, from other and more rollouts. */
  reference: Float32Array;
  /** Turns drawn at random, each with every estimator's advantage. */
  turns: { truth: TrueCredit; advantages: Record<string, number> }[];
  groups: number;
  rollouts: number;
  referenceRollouts: number;
}

export interface Measured {
  value: number;
  /** Its standard error. */
  error: number;
}

export interface ScorecardRow {
  estimator: string;
  /** The share of turns with a clear true sign that it gets right, with 0 counted as half. Null if none is clear. */
  agreement: Measured | null;
  /** Of its mean gradient to the reference. Null if either is zero. */
  cosine: Measured | null;
  /** One group's gradient variance over the squared mean gradient. Null if noise hides the mean. */
  variance: number | null;
}

export interface Scorecard {
  /** The highest cosine first. */
  rows: ScorecardRow[];
  /** The cosine between the reference's two halves: near 1 if the reference can be trusted. */
  referenceCosine: number | null;
  rollouts: number;
  referenceRollouts: number;
  forkedTurns: number;
  clearTurns: number;
}

type Vector = Float32Array | Float64Array;

function dot(a: Vector, b: Vector): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}

function total(vectors: Vector[]): Float64Array {
  const result = new Float64Array(vectors[0].length);
  for (const vector of vectors) vector.forEach((value, index) => (result[index] += value));
  return result;
}

function cosine(a: Vector, b: Vector): number | null {
  const lengths = Math.sqrt(dot(a, a) * dot(b, b));
  return lengths > 0 ? dot(a, b) / lengths : null;
}

/** The cosine of two sums, with the jackknife's standard error from leaving out one trial at a time. */
function cosineOfSums(ones: Vector[], others: Vector[]): Measured | null {
  const [a, b] = [total(ones), total(others)];
  const value = cosine(a, b);
  if (value === null) return null;
  const without = (whole: Float64Array, part: Vector): Float64Array =>
    whole.map((x, index) => x - part[index]);
  const partial = ones.map((one, trial) => cosine(without(a, one), without(b, others[trial])) ?? 0);
  return { value, error: (ones.length - 1) * Math.sqrt(sampleVariance(partial) / ones.length) };
}

/**
 * tr Cov(g) / |E g|², which no rescaling of an estimator changes.
 * |ḡ|² overstates |E g|² by tr Cov(g) / n, so that is taken off.
 */
export function normalisedVariance(gradients: Vector[]): number | null {
  const count = gradients.length;
  const sumOfAll = total(gradients);
  const meanSquared = dot(sumOfAll, sumOfAll) / count ** 2;
  const spread = ratio(sum(gradients.map((one) => dot(one, one))) - count * meanSquared, count - 1);
  const signal = meanSquared - spread / count;
  return signal > spread / count ? spread / signal : null;
}

/** From two or more trials. */
export function scorecardOf(trials: Trial[]): Scorecard {
  const turns = trials.flatMap((trial) => trial.turns);
  const clear = turns.filter(({ truth }) => clearSign(truth) !== 0);
  const references = trials.map((trial) => trial.reference);
  const rows = Object.keys(trials[0].gradients).map((estimator): ScorecardRow => {
    const gradients = trials.map((trial) => trial.gradients[estimator]);
    const marks = clear.map(
      ({ truth, advantages }) => (1 + clearSign(truth) * signOf(advantages[estimator])) / 2,
    );
    const perBatch = normalisedVariance(gradients);
    return {
      estimator,
      agreement:
        marks.length > 0
          ? { value: mean(marks), error: Math.sqrt(sampleVariance(marks) / marks.length) }
          : null,
      cosine: cosineOfSums(gradients, references),
      variance: perBatch === null ? null : perBatch * trials[0].groups,
    };
  });
  const half = (parity: number): Float64Array => total(references.filter((_, index) => index % 2 === parity));
  return {
    rows: rows.sort((a, b) => (b.cosine?.value ?? -2) - (a.cosine?.value ?? -2)),
    referenceCosine: cosine(half(0), half(1)),
    rollouts: sum(trials.map((trial) => trial.rollouts)),
    referenceRollouts: sum(trials.map((trial) => trial.referenceRollouts)),
    forkedTurns: turns.length,
    clearTurns: clear.length,
  };
}
