import * as tf from '@tensorflow/tfjs';
import { gae } from './gae';
import type { CreditOptions, EstimatorName } from './options';
import { drGrpo, grpo, rloo } from './outcome';
import { balancingTemperature, exponentialWeight } from './reweight';
import { cod, perTask, wholeSequence } from './sequence';
import { spa } from './spa';
import { CREDIT_COLUMNS, TURN_COLUMNS, type CreditTable, type TurnTable } from './table';
import type { Estimate, Estimator, Turns } from './tensors';

export const ESTIMATORS: Record<EstimatorName, Estimator> = {
  cod,
  'per-task': perTask,
  'whole-sequence': wholeSequence,
  spa,
  grpo,
  'dr-grpo': drGrpo,
  rloo,
  gae,
};

/** How far the batch leans, with each turn weighted by its tokens or decisions. */
export interface Drift {
  /** Of the estimator alone, and after any whitening and reweighting. */
  meanAdvantage: number;
  reweightedMeanAdvantage: number;
  /** Null when the batch was not reweighted. */
  temperature: number | null;
}

export type BatchCredit = CreditTable & { drift: Drift };

function advantageOf({ returns, baseline, scale }: Estimate, mask: tf.Tensor): tf.Tensor {
  return returns.sub(baseline).div(scale).mul(mask);
}

function weightedMean(values: tf.Tensor, counts: tf.Tensor): tf.Tensor {
  return values.mul(counts).sum().div(counts.sum().maximum(1e-9));
}

/** (A − μ) / σ over the batch, folded into baseline and scale so that the working still adds up. */
function whitened(estimate: Estimate, { mask, weight }: Turns): Estimate {
  const advantage = advantageOf(estimate, mask);
  const mean = weightedMean(advantage, weight);
  const spread = weightedMean(advantage.sub(mean).square(), weight).add(1e-8).sqrt();
  const { returns, baseline, scale } = estimate;
  return { returns, baseline: baseline.add(mean.mul(scale)), scale: scale.mul(spread) };
}

/** Runs the chosen estimator, then whitening and reweighting if they are on: the columns in turn, then the drift. */
export function packCredit(table: TurnTable, options: CreditOptions): tf.Tensor {
  return tf.tidy(() => {
    const turns = Object.fromEntries(
      TURN_COLUMNS.map((name) => [name, tf.tensor(table[name], table.shape)]),
    ) as Turns;
    const raw = ESTIMATORS[options.estimator](turns, options);
    const estimate = options.whiten ? whitened(raw, turns) : raw;
    const advantage = advantageOf(estimate, turns.mask);
    const mean = weightedMean(advantage, turns.weight);

    // A mean that is zero but for rounding must not trigger reweighting on one backend only.
    const leansNegative = mean.less(weightedMean(advantage.abs(), turns.weight).mul(-1e-6)).toFloat();
    const temperature = options.reweight ? balancingTemperature(advantage, turns.weight) : tf.scalar(1);
    const active = options.reweight ? leansNegative : tf.scalar(0);
    const weight = exponentialWeight(advantage.mul(active), temperature);
    const reweighted = advantage.mul(weight);

    const zeros = tf.zerosLike(advantage);
    const columns = [estimate.returns, estimate.baseline, estimate.scale].map((column) => zeros.add(column));
    const rawMean = options.whiten ? weightedMean(advantageOf(raw, turns.mask), turns.weight) : mean;
    const scalars = [rawMean, weightedMean(reweighted, turns.weight), temperature.mul(active)];
    return tf.concat([...columns, weight, reweighted, ...scalars].map((tensor) => tensor.flatten()));
  });
}

function cellCount(packed: tf.Tensor): number {
  return (packed.size - 3) / CREDIT_COLUMNS.length;
}

/** One column, without leaving the device. */
export function creditColumn(packed: tf.Tensor, name: keyof CreditTable): tf.Tensor {
  return packed.slice(CREDIT_COLUMNS.indexOf(name) * cellCount(packed), cellCount(packed));
}

/** One readback, after which the tensor is disposed. */
export async function readCredit(packed: tf.Tensor): Promise<BatchCredit> {
  const values = await packed.data<'float32'>().finally(() => packed.dispose());
  const cells = cellCount(packed);
  const columns = CREDIT_COLUMNS.map((name, index) => [
    name,
    values.subarray(index * cells, (index + 1) * cells),
  ]);
  const [meanAdvantage, reweightedMeanAdvantage, temperature] = values.subarray(-3);
  const drift = { meanAdvantage, reweightedMeanAdvantage, temperature: temperature || null };
  return { ...(Object.fromEntries(columns) as CreditTable), drift };
}

export async function assignCredit(table: TurnTable, options: CreditOptions): Promise<BatchCredit> {
  return readCredit(packCredit(table, options));
}
