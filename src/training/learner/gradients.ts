/** The policy's and the critic's losses on a batch, as gradients for `descend`. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import type { CreditTable } from '../../algorithms/advantages/table';
import { lossShares } from '../../algorithms/losses/aggregation';
import { klPenalty, OBJECTIVES } from '../../algorithms/losses/objectives';
import type { LossOptions } from '../../algorithms/losses/options';
import { segmentsOf } from '../../algorithms/losses/segments';
import type { Network } from '../../policies/network';
import { locateDecisions, type Batch } from '../rollouts/batch';
import { weightTensor, type GradientAt } from './adam';
import { scoreRows } from './mlp';
import { preparePolicy } from './softmax';

export type PolicyStatistic = 'loss' | 'clipFraction' | 'kl' | 'entropy';

/** loss = −Σ share · (objective − β · KL to the base policy + η · entropy) */
export function policyGradient(
  batch: Batch,
  advantages: Float32Array,
  base: Network,
  options: LossOptions,
): GradientAt<PolicyStatistic> {
  const { cell, rollout } = locateDecisions(batch);
  const [, , episodes, turns] = batch.turns.shape;
  const share = tf.tensor1d(lossShares(rollout, episodes * turns, options));
  const advantage = tf.tensor1d(Float32Array.from(cell, (index) => advantages[index]));
  const oldLogProb = tf.tensor1d(batch.decisions.logProb);
  const pass = preparePolicy(batch.decisions, base.features.length);
  const baseLogProb = options.kl > 0 ? tf.tidy(() => pass(weightTensor(base)).logProb) : undefined;

  return (weights) => {
    const { logProb, entropy, backward } = pass(weights);
    const decisions = {
      logRatio: logProb.sub(oldLogProb),
      advantage,
      turns: () => segmentsOf(cell),
      rollouts: () => segmentsOf(rollout),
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
        clipFraction: tf.sub(1, objective.kept).mean(),
        kl: klPenalty(oldLogProb, logProb).value.mean(),
        entropy: entropy.mean(),
      },
    };
  };
}

/** loss = mean over turns of (V − return)² / 2 */
export function criticGradient({ turns, states }: Batch, credit: CreditTable): GradientAt<'criticLoss'> {
  const targets = tf.tensor1d(credit.return.filter((_, cell) => turns.mask[cell] === 1));
  const rows = tf.tensor(states, [targets.size, states.length / targets.size]);
  return (weights) => {
    const { values, backward } = scoreRows(rows, weights);
    const error = values.sub(targets);
    return {
      gradient: backward(error.div(targets.size)),
      report: { criticLoss: error.square().mean().div(2) },
    };
  };
}
