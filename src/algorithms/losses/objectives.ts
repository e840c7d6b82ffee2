/**
 * Each objective returns its value and its slope ∂/∂log π for every decision. With the slope written
 * out, the network's backward pass is the same for all of them and needs no tape.
 */
import * as tf from '@tensorflow/tfjs';
import type { LossOptions } from './options';
import { segmentMean, segmentSum, type Segments } from './segments';

export interface Decisions {
  /** log π − log π_old */
  logRatio: tf.Tensor;
  advantage: tf.Tensor;
  /** Built on demand, as most objectives need neither. */
  turns(): Segments;
  rollouts(): Segments;
}

export interface Term {
  value: tf.Tensor;
  slope: tf.Tensor;
}

/** `kept` is 0 where clipping removed the gradient. */
export type Objective = (decisions: Decisions, options: LossOptions) => Term & { kept: tf.Tensor };

/** M = 1 unless the ratio has already moved past its bound in the direction that A asks for. */
function oneSideMask(ratio: tf.Tensor, advantage: tf.Tensor, low: number, high: number): tf.Tensor {
  const mayRise = advantage.greaterEqual(0).logicalAnd(ratio.lessEqual(1 + high));
  const mayFall = advantage.lessEqual(0).logicalAnd(ratio.greaterEqual(1 - low));
  return mayRise.logicalOr(mayFall).toFloat();
}

/** min(ρA, clip(ρ)·A), whose slope is ρ·A·M. With a dual clip c, never below c·A when A < 0. */
function clippedSurrogate(
  ratio: tf.Tensor,
  advantage: tf.Tensor,
  { clipLow, clipHigh, dualClip }: LossOptions,
): ReturnType<Objective> {
  const gain = ratio.mul(advantage);
  let value = gain.minimum(ratio.clipByValue(1 - clipLow, 1 + clipHigh).mul(advantage));
  let kept = oneSideMask(ratio, advantage, clipLow, clipHigh);
  if (dualClip > 0) {
    const capped = advantage.less(0).logicalAnd(ratio.greater(dualClip));
    value = tf.where(capped, advantage.mul(dualClip), value);
    kept = kept.mul(capped.logicalNot().toFloat());
  }
  return { value, slope: gain.mul(kept), kept };
}

export const OBJECTIVES: Record<LossOptions['objective'], Objective> = {
  clipped: ({ logRatio, advantage }, options) => clippedSurrogate(logRatio.exp(), advantage, options),

  /** The mask without the ratio (arXiv 2509.24203): A·M·log(π/π_old). */
  'rec-oneside'({ logRatio, advantage }, { clipLow, clipHigh }) {
    const kept = oneSideMask(logRatio.exp(), advantage, clipLow, clipHigh);
    const slope = advantage.mul(kept);
    return { value: slope.mul(logRatio), slope, kept };
  },

  /** One ratio per turn: the product over its decisions. The turn's value is shared among them. */
  'step-clipped'({ logRatio, advantage, turns }, options) {
    const segments = turns();
    const term = clippedSurrogate(segmentSum(logRatio, segments).exp(), advantage, options);
    return { ...term, value: term.value.div(segments.size) };
  },

  /** One ratio per rollout: the geometric mean over its decisions, with a clip range of its own. */
  gspo({ logRatio, advantage, rollouts }, options) {
    const range = { clipLow: options.sequenceClipLow, clipHigh: options.sequenceClipHigh };
    return clippedSurrogate(segmentMean(logRatio, rollouts()).exp(), advantage, { ...options, ...range });
  },
};

/** The low-variance estimate of KL(π ‖ π_ref): e^d − d − 1, with d = log π_ref − log π. */
export function klPenalty(logProb: tf.Tensor, referenceLogProb: tf.Tensor): Term {
  const gap = referenceLogProb.sub(logProb).minimum(20);
  return { value: gap.exp().sub(gap).sub(1), slope: tf.sub(1, gap.exp()) };
}
