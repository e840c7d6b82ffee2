/** Estimators that give all turns of a rollout one number. A group of one has no baseline, and gets 0. */
import { NORMALISATIONS, type CreditOptions } from './options';
import {
  centred,
  peerCount,
  peerVariance,
  rolloutMask,
  rolloutTotal,
  type Estimate,
  type Turns,
} from './tensors';

/** A = R − mean(R) */
export function drGrpo(turns: Turns): Estimate {
  return centred(rolloutTotal(turns.reward), rolloutMask(turns));
}

/** A = (R − mean(R)) / (std(R) + ε) */
export function grpo(turns: Turns, { normalisation }: CreditOptions): Estimate {
  const { lostDegrees, epsilon } = NORMALISATIONS[normalisation];
  const { returns, baseline } = drGrpo(turns);
  const variance = peerVariance(returns.sub(baseline), rolloutMask(turns), lostDegrees);
  return { returns, baseline, scale: variance.sqrt().add(epsilon) };
}

/** A = R − mean of the others' R, which is (R − mean(R)) · n / (n − 1). */
export function rloo(turns: Turns): Estimate {
  const { returns, baseline, scale } = drGrpo(turns);
  const others = peerCount(rolloutMask(turns)).sub(1).maximum(1);
  return { returns, baseline: baseline.sub(returns.sub(baseline).div(others)), scale };
}
