import * as tf from '@tensorflow/tfjs';
import type { CreditOptions } from './options';
import { accumulateBackwards, discountPerTurn, following, type Estimate, type Turns } from './tensors';

/**
 * δ_t = r_t + γ V_{t+1} − V_t, and A_t = Σ_j (γλ)^j δ_{t+j}, over the agent's turns only.
 * After the last turn V is 0, or the critic's value at a cut. `returns` is A + V, the critic's target.
 */
export function gae({ reward, mask, value, bootstrap }: Turns, { gamma, lambda }: CreditOptions): Estimate {
  const baseline = value.mul(mask);
  const nextValue = following(accumulateBackwards(baseline, tf.sub(1, mask))).mul(mask);
  const surprise = reward.add(nextValue.add(bootstrap).mul(gamma)).sub(baseline);
  const advantage = accumulateBackwards(surprise, discountPerTurn(mask, gamma * lambda));
  return { returns: advantage.add(baseline), baseline, scale: tf.scalar(1) };
}
