/** The policy's and the critic's losses on a batch, as gradients for `descend`. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import { lossShares } from '../../algorithms/losses/aggregation';
import { klPenalty, OBJECTIVES } from '../../algorithms/losses/objectives';
import type { LossOptions } from '../../algorithms/losses/options';
import { segmentsOf } from '../../algorithms/losses/segments';
import type { Network } from '../../policies/features/network';
import { locateDecisions, type Batch } from '../rollouts/batch';
import { weightTensor, type GradientAt } from './adam';
import { prepareRows } from '../../policies/features/mlp';
import { onGpu, padded, paddedLength, pick, type PerCell } from '../../policies/tensors/shapes';
import { preparePolicy } from '../../policies/features/softmax';

export type PolicyStatistic = 'loss' | 'clipFraction' | 'kl' | 'entropy';

/** loss = −Σ share · (objective − β · KL to the base policy + η · entropy) */
export function policyGradient(
  batch: Batch,
  advantages: PerCell,
  base: Network,
  options: LossOptions,
): GradientAt<PolicyStatistic> {
  const { cell, rollout } = locateDecisions(batch);
  const [, , episodes, turns] = batch.turns.shape;
  const count = cell.length;
  // A padding decision has no share, no advantage and a ratio of 1, so it adds nothing to any sum.
  const length = paddedLength(count);
  const perDecision = (values: Float32Array): tf.Tensor => tf.tensor1d(padded(values, length));
  const share = perDecision(lossShares(rollout, episodes * turns, options));
  const advantage = pick(advantages, cell);
  const oldLogProb = perDecision(batch.decisions.logProb);
  // Finding the decisions with no gradient would cost a GPU a readback, which is dearer than their arithmetic.
  const learnsFromAll = onGpu() || options.kl > 0 || options.entropy > 0;
  const learnsFrom = learnsFromAll ? undefined : advantage.dataSync();
  const pass = preparePolicy(batch.decisions, base.features.length, { length, learnsFrom });
  const baseLogProb = options.kl > 0 ? tf.tidy(() => pass(weightTensor(base)).logProb) : undefined;

  return (weights) => {
    const { logProb, entropy, backward } = pass(weights);
    const decisions = {
      logRatio: logProb.sub(oldLogProb),
      advantage,
      turns: () => segmentsOf(cell, paddedLength),
      rollouts: () => segmentsOf(rollout, paddedLength),
    };
    const objective = OBJECTIVES[options.objective](decisions, options);
    let value = objective.value.add(entropy.mul(options.entropy));
    let slope = objective.slope;
    if (baseLogProb) {
      const penalty = klPenalty(logProb, baseLogProb);
      value = value.sub(penalty.value.mul(options.kl));
      slope = slope.sub(penalty.slope.mul(options.kl));
    }
    return {
      gradient: backward(
        slope.mul(share),
        options.entropy > 0 ? share.mul(options.entropy) : undefined,
      ).neg(),
      report: {
        loss: value.mul(share).sum().neg(),
        clipFraction: tf.sub(1, objective.kept).sum().div(count),
        kl: klPenalty(oldLogProb, logProb).value.sum().div(count),
        entropy: entropy.sum().div(count),
      },
    };
  };
}

/** loss = mean over turns of (V − return)² / 2 */
export function criticGradient({ turns, states }: Batch, returns: PerCell): GradientAt<'criticLoss'> {
  const cells = new Int32Array(turns.mask.length)
    .map((_, cell) => cell)
    .filter((cell) => turns.mask[cell] === 1);
  const width = states.length / cells.length;
  // A padding row is all zeros, so its value and its error are 0.
  const targets = pick(returns, cells);
  const scoreRows = prepareRows(padded(states, targets.size * width), width);
  return (weights) => {
    const { values, backward } = scoreRows(weights);
    const error = values.sub(targets);
    return {
      gradient: backward(error.div(cells.length)),
      report: {
        criticLoss: error
          .square()
          .sum()
          .div(2 * cells.length),
      },
    };
  };
}
