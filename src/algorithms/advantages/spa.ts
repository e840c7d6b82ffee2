import * as tf from '@tensorflow/tfjs';
import type { CreditOptions } from './options';
import {
  accumulateBackwards,
  discountPerTurn,
  peerMean,
  peerVariance,
  rolloutMask,
  type Estimate,
  type Turns,
} from './tensors';

/**
 * SPADER's step-wise peer advantage (arXiv 2606.00593).
 * R_t = Σ_{k≥t} γ^(k−t) r_k, and A_t = (R_t − μ_t) / √(v_t + 1e-6) over the group at step t.
 * A finished rollout counts as R = 0 unless `livePeersOnly`.
 */
export function spa(turns: Turns, { gamma, scaleByStd, livePeersOnly }: CreditOptions): Estimate {
  const returns = accumulateBackwards(turns.reward, discountPerTurn(turns.mask, gamma)).mul(turns.mask);
  const peers = livePeersOnly ? turns.mask : rolloutMask(turns);
  const baseline = peerMean(returns, peers);
  const scale = scaleByStd ? peerVariance(returns.sub(baseline), peers, 0).add(1e-6).sqrt() : tf.scalar(1);
  return { returns, baseline, scale };
}
