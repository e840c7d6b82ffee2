/** The policy's and the critic's losses on a batch, as gradients for `descend`. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import { lossShares } from '../../algorithms/losses/aggregation';
import { klPenalty, OBJECTIVES } from '../../algorithms/losses/objectives';
import type { LossOptions } from '../../algorithms/losses/options';
import { segmentsOf, type Segments } from '../../algorithms/losses/segments';
import type { Network } from '../../policies/network';
import { locateDecisions, type Batch } from '../rollouts/batch';
import { weightTensor, type GradientAt } from './adam';
import { prepareRows } from './mlp';
import { padded, paddedLength } from './shapes';
import { preparePolicy } from './softmax';

export type PolicyStatistic = 'loss' | 'clipFraction' | 'kl' | 'entropy';

/** Each padding decision is a run of its own. */
function paddedSegments(ids: Int32Array, length: number): Segments {
  return segmentsOf(new Int32Array(length).map((_, index) => (index < ids.length ? ids[index] : -index)));
}

/** loss = −Σ share · (objective − β · KL to the base policy + η · entropy) */
export function policyGradient(
  batch: Batch,
  advantages: Float32Array,
  base: Network,
  options: LossOptions,
): GradientAt<PolicyStatistic> {
  const { cell, rollout } = locateDecisions(batch);
  const [, , episodes, turns] = batch.turns.shape;
  const count = cell.length;
  // A padding decision has no share, no advantage and a ratio of 1, so it adds nothing to any sum.
  const length = paddedLength(count);
  const perDecision = (values: Float32Array): tf.Tensor => tf.tensor1d(padded(values, length));
  const ownAdvantage = new Float32Array(count).map((_, decision) => advantages[cell[decision]]);
  const share = perDecision(lossShares(rollout, episodes * turns, options));
  const advantage = perDecision(ownAdvantage);
  const oldLogProb = perDecision(batch.decisions.logProb);
  const learnsFrom = options.kl > 0 || options.entropy > 0 ? undefined : ownAdvantage;
  const pass = preparePolicy(batch.decisions, base.features.length, { length, learnsFrom });
  const baseLogProb = options.kl > 0 ? tf.tidy(() => pass(weightTensor(base)).logProb) : undefined;

  return (weights) => {
    const { logProb, entropy, backward } = pass(weights);
    const decisions = {
      logRatio: logProb.sub(oldLogProb),
      advantage,
      turns: () => paddedSegments(cell, length),
      rollouts: () => paddedSegments(rollout, length),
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
export function criticGradient(
  { turns, states }: Batch,
  cellReturns: Float32Array,
): GradientAt<'criticLoss'> {
  const returns = cellReturns.filter((_, cell) => turns.mask[cell] === 1);
  const width = states.length / returns.length;
  // A padding row is all zeros, so its value and its error are 0.
  const targets = tf.tensor1d(padded(returns, paddedLength(returns.length)));
  const scoreRows = prepareRows(padded(states, targets.size * width), width);
  return (weights) => {
    const { values, backward } = scoreRows(weights);
    const error = values.sub(targets);
    return {
      gradient: backward(error.div(returns.length)),
      report: {
        criticLoss: error
          .square()
          .sum()
          .div(2 * returns.length),
      },
    };
  };
}
