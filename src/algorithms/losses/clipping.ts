import type { Tensor } from '@tensorflow/tfjs';
import type { Objective } from './loss';
import type { LossOptions } from './options';

/** M = 1 unless the ratio has already moved past its bound in the direction that A asks for. */
export function oneSideMask(ratio: Tensor, advantage: Tensor, low: number, high: number): Tensor {
  const mayRise = advantage.greaterEqual(0).logicalAnd(ratio.lessEqual(1 + high));
  const mayFall = advantage.lessEqual(0).logicalAnd(ratio.greaterEqual(1 - low));
  return mayRise.logicalOr(mayFall).toFloat();
}

/** min(ρA, clip(ρ)·A), whose slope is ρ·A·M. With a dual clip c, never below c·A when A < 0. */
export function clippedSurrogate(
  ratio: Tensor,
  advantage: Tensor,
  { clipLow, clipHigh, dualClip }: LossOptions,
): Objective {
  const gain = ratio.mul(advantage);
  let value = gain.minimum(ratio.clipByValue(1 - clipLow, 1 + clipHigh).mul(advantage));
  let kept = oneSideMask(ratio, advantage, clipLow, clipHigh);
  if (dualClip > 0) {
    const capped = advantage.less(0).logicalAnd(ratio.greater(dualClip));
    value = advantage.mul(dualClip).where(capped, value);
    kept = kept.mul(capped.logicalNot().toFloat());
  }
  return { value, slope: gain.mul(kept), kept };
}
