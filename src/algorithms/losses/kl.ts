import type { Tensor } from '@tensorflow/tfjs';

/** The low-variance estimate of KL(π ‖ π_ref): e^d − d − 1, with d = log π_ref − log π. */
export function klPenalty(logProb: Tensor, referenceLogProb: Tensor): { value: Tensor; slope: Tensor } {
  const gap = referenceLogProb.sub(logProb).minimum(20);
  return { value: gap.exp().sub(gap).sub(1), slope: gap.exp().sub(1).neg() };
}
