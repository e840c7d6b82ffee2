/** CoD's credit across a sequence of tasks (arXiv 2606.20002), and its two controls. */
import * as tf from '@tensorflow/tfjs';
import {
  centred,
  EPISODE,
  episodeMask,
  rolloutMask,
  rolloutTotal,
  TURN,
  type Estimate,
  type Turns,
} from './tensors';

/**
 * Solve j:   R = Σ_{l≥j} r^x_l / (S − j)
 * Update j:  R = (r^z_j + Σ_{l≥j} r^x_l) / (S − j + 1)
 * The baseline is the group's mean for the same episode. There is no scaling.
 */
export function cod(turns: Turns): Estimate {
  const reward = turns.reward.sum(TURN, true);
  const present = episodeMask(turns);
  const isUpdate = turns.isUpdate.max(TURN, true);
  const isSolve = present.sub(isUpdate);
  const fromHereOn = (values: tf.Tensor): tf.Tensor => tf.cumsum(values, EPISODE, false, true);
  const total = fromHereOn(reward.mul(isSolve)).add(reward.mul(isUpdate));
  const count = fromHereOn(isSolve).add(isUpdate);
  return centred(total.div(count.maximum(1)), present);
}

/** R = the episode's own reward. A note earns nothing from the tasks it helps. */
export function perTask(turns: Turns): Estimate {
  return centred(turns.reward.sum(TURN, true), episodeMask(turns));
}

/** R = Σ r / S for every episode, so each is also credited with the tasks before it. */
export function wholeSequence(turns: Turns): Estimate {
  const tasks = rolloutTotal(turns.mask.sub(turns.isUpdate).max(TURN, true));
  return centred(rolloutTotal(turns.reward).div(tasks.maximum(1)), rolloutMask(turns));
}
