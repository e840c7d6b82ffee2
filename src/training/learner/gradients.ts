/** The policy's and the critic's losses on a batch, as gradients for `descend`. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import { lossShares } from '../../algorithms/losses/aggregation';
import { klPenalty } from '../../algorithms/losses/kl';
import type { Loss } from '../../algorithms/losses/loss';
import type { LossOptions } from '../../algorithms/losses/options';
import { runStarts, segmentsOf } from '../../algorithms/losses/segments';
import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import type { Decisions, Learning, Model } from '../../policies/contract';
import { prepareRows } from '../../policies/features/mlp';
import { resident } from '../../policies/tensors/resident';
import { onGpu, padded, paddedLength, pick, type PerCell } from '../../policies/tensors/shapes';
import { BUILT_IN } from '../registry';
import { locateDecisions, type Batch } from '../../rollouts/batch';
import type { GradientAt } from './adam';

export type PolicyStatistic = 'loss' | 'clipFraction' | 'kl' | 'entropy';

/** What is being minimised, and for which policy. */
export interface LossSettings {
  learning: Learning;
  /** The KL reference. Its shapes are those of the model in training. */
  base: Model;
  loss: Loss;
  options: LossOptions;
}

/** What is needed to cut a batch into minibatches. */
type Batching = Pick<LossSettings, 'loss' | 'options'> & { learning: Pick<Learning, 'slice'> };

export async function lossSettingsOf(
  base: Model,
  options: LossOptions,
  registry = BUILT_IN,
): Promise<LossSettings> {
  const learning = await registry.policies[base.kind].loadLearning();
  return { learning, base, loss: registry.losses[options.objective], options };
}

/** Decisions of whole rollouts, each with its turn's cell, its rollout and its share of the batch's loss. */
export interface Minibatch {
  decisions: Decisions;
  cell: Int32Array;
  rollout: Int32Array;
  share: Float32Array;
  /** Each decision's own advantage, in place of its turn's. */
  byToken?: Float32Array;
  /** The number of decisions in the whole batch, which the statistics are means over. */
  total: number;
}

function sharesOf(
  rollout: Int32Array,
  { turns: { shape } }: Batch,
  { loss, options }: Batching,
): Float32Array {
  return lossShares(rollout, shape[2] * shape[3], loss.aggregation ?? options.aggregation);
}

export function wholeBatch(batch: Batch, settings: Batching, byToken?: Float32Array): Minibatch {
  const { cell, rollout } = locateDecisions(batch);
  return {
    decisions: batch.decisions,
    cell,
    rollout,
    share: sharesOf(rollout, batch, settings),
    byToken,
    total: cell.length,
  };
}

export function sliceMinibatch(
  minibatch: Minibatch,
  { learning }: Batching,
  from: number,
  to: number,
): Minibatch {
  return {
    decisions: learning.slice!(minibatch.decisions, from, to),
    cell: minibatch.cell.slice(from, to),
    rollout: minibatch.rollout.slice(from, to),
    share: minibatch.share.slice(from, to),
    byToken: minibatch.byToken?.slice(from, to),
    total: minibatch.total,
  };
}

/** Runs of neighbouring rollouts, each with a whole loss of its own. Groups are drawn at random, so they need no shuffle. */
export function minibatchesOf(
  batch: Batch,
  settings: Batching,
  count: number,
  byToken?: Float32Array,
): Minibatch[] {
  const minibatch = wholeBatch(batch, settings, byToken);
  if (count === 1) return [minibatch];
  if (!settings.learning.slice)
    throw new InputError('optimiser.minibatches must be 1, as this policy cannot split a batch.');
  const starts = runStarts(minibatch.rollout);
  const rollouts = starts.length - 1;
  const parts = Math.min(count, rollouts);
  return range(parts).map((part) => {
    const [from, to] = [part, part + 1].map((border) => starts[Math.floor((border * rollouts) / parts)]);
    const own = sliceMinibatch(minibatch, settings, from, to);
    return { ...own, share: sharesOf(own.rollout, batch, settings), total: to - from };
  });
}

/** One number for each decision of a minibatch. `baseLogProb` is needed only with a KL penalty. */
type LossInputs = Record<'logProb' | 'oldLogProb' | 'advantage' | 'share', tf.Tensor> & {
  baseLogProb?: tf.Tensor;
};

/** loss = −Σ share · (objective − β · KL to the base policy), and the slope of that sum by each log-probability. */
export function policyLoss(
  { cell, rollout, total }: Minibatch,
  { logProb, oldLogProb, baseLogProb, advantage, share }: LossInputs,
  { loss, options }: Pick<LossSettings, 'loss' | 'options'>,
): Record<'slope' | 'kept' | Exclude<PolicyStatistic, 'entropy'>, tf.Tensor> {
  const compared = {
    logRatio: logProb.sub(oldLogProb),
    advantage,
    turns: () => segmentsOf(cell, paddedLength),
    rollouts: () => segmentsOf(rollout, paddedLength),
  };
  const objective = loss.objective(compared, options);
  let { value, slope } = objective;
  if (baseLogProb) {
    const penalty = klPenalty(logProb, baseLogProb);
    value = value.sub(penalty.value.mul(options.kl));
    slope = slope.sub(penalty.slope.mul(options.kl));
  }
  return {
    slope: slope.mul(share),
    kept: objective.kept,
    loss: value.mul(share).sum().neg(),
    clipFraction: tf.sub(1, objective.kept).sum().div(total),
    kl: klPenalty(oldLogProb, logProb).value.sum().div(total),
  };
}

/** The gradient of `policyLoss` − Σ share · η · entropy. */
export function policyGradient(
  minibatch: Minibatch,
  advantages: PerCell,
  settings: LossSettings,
): GradientAt<PolicyStatistic, Record<'logProb' | 'kept', tf.Tensor>> {
  const { decisions, cell, total } = minibatch;
  const { learning, base, options } = settings;
  // A padding decision has no share, no advantage and a ratio of 1, so it adds nothing to any sum.
  const length = paddedLength(cell.length);
  const perDecision = (values: Float32Array): tf.Tensor => tf.tensor1d(padded(values, length));
  const share = perDecision(minibatch.share);
  const advantage = minibatch.byToken ? perDecision(minibatch.byToken) : pick(advantages, cell);
  const oldLogProb = perDecision(decisions.logProb);
  // Finding the decisions with no gradient would cost a GPU a readback, which is dearer than their arithmetic.
  const learnsFromAll = onGpu() || options.kl > 0 || options.entropy > 0;
  const learnsFrom = learnsFromAll ? undefined : advantage.dataSync();
  const pass = learning.prepare(decisions, base, { length, learnsFrom });
  const baseLogProb = options.kl > 0 ? tf.tidy(() => pass(resident(base.weights)).logProb) : undefined;

  return (weights) => {
    const { logProb, entropy, backward } = pass(weights);
    const inputs = { logProb, oldLogProb, baseLogProb, advantage, share };
    const { slope, kept, loss, ...report } = policyLoss(minibatch, inputs, settings);
    const bonus = options.entropy > 0 ? share.mul(options.entropy) : undefined;
    return {
      logProb,
      kept,
      gradient: backward(slope, bonus).neg(),
      report: {
        loss: bonus ? loss.sub(entropy.mul(bonus).sum()) : loss,
        ...report,
        entropy: entropy.sum().div(total),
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
