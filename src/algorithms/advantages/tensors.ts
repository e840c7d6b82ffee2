/** The pieces that estimators share. Every tensor has the axes [group, rollout, episode, turn]. */
import * as tf from '@tensorflow/tfjs';
import { EQUAL_WITHIN } from '../../core/rollout';
import type { CreditOptions } from './options';
import type { TURN_COLUMNS } from './table';

export const ROLLOUT = 1;
export const EPISODE = 2;
export const TURN = 3;

export type Turns = Record<(typeof TURN_COLUMNS)[number], tf.Tensor>;

/** advantage = (returns − baseline) / scale. Each may be any shape that broadcasts to the turns. */
export interface Estimate {
  returns: tf.Tensor;
  baseline: tf.Tensor;
  scale: tf.Tensor;
}

export type Estimator = (turns: Turns, options: CreditOptions) => Estimate;

export function rolloutTotal(values: tf.Tensor): tf.Tensor {
  return values.sum([EPISODE, TURN], true);
}

/** 1 for the rollouts in which the agent has a scored turn. */
export function rolloutMask({ mask }: Turns): tf.Tensor {
  return mask.max([EPISODE, TURN], true);
}

export function episodeMask({ mask }: Turns): tf.Tensor {
  return mask.max(TURN, true);
}

export function peerCount(present: tf.Tensor): tf.Tensor {
  return present.sum(ROLLOUT, true);
}

/**
 * The mean over the group's present rollouts. Where they all have one return, it is each one's own,
 * so that the advantage is exactly 0: a rounding residue over a tiny std would pass for a signal.
 */
export function peerMean(returns: tf.Tensor, present: tf.Tensor): tf.Tensor {
  const mean = returns.mul(present).sum(ROLLOUT, true).div(peerCount(present).maximum(1));
  const absent = tf.sub(1, present).mul(1e30);
  const highest = returns.sub(absent).max(ROLLOUT, true);
  const lowest = returns.add(absent).min(ROLLOUT, true);
  const flat = highest.sub(lowest).lessEqual(highest.abs().mul(EQUAL_WITHIN)).toFloat();
  return returns.mul(flat).add(mean.mul(tf.sub(1, flat)));
}

/** Σ(R − mean)² / (n − lostDegrees), and 0 for a group of one. */
export function peerVariance(deviations: tf.Tensor, present: tf.Tensor, lostDegrees: number): tf.Tensor {
  return deviations
    .mul(present)
    .square()
    .sum(ROLLOUT, true)
    .div(peerCount(present).sub(lostDegrees).maximum(1));
}

export function centred(returns: tf.Tensor, present: tf.Tensor): Estimate {
  return { returns, baseline: peerMean(returns, present), scale: tf.scalar(1) };
}

function shiftEarlier(rows: tf.Tensor, steps: number): tf.Tensor {
  return rows.slice([0, steps]).pad([
    [0, 0],
    [0, steps],
  ]);
}

function asRollouts(values: tf.Tensor): tf.Tensor {
  return values.reshape([-1, values.shape[EPISODE]! * values.shape[TURN]!]);
}

/** y_t = x_t + carry_t · y_{t+1} along each rollout, in log₂(length) steps by doubling the reach. */
export function accumulateBackwards(values: tf.Tensor, carry: tf.Tensor): tf.Tensor {
  let sums = asRollouts(values);
  let carried = asRollouts(carry);
  for (let reach = 1; reach < sums.shape[1]!; reach *= 2) {
    sums = sums.add(carried.mul(shiftEarlier(sums, reach)));
    carried = carried.mul(shiftEarlier(carried, reach));
  }
  return sums.reshape(values.shape);
}

/** For each cell, the value at the next cell of its rollout, or 0 after the last. */
export function following(values: tf.Tensor): tf.Tensor {
  return asRollouts(values)
    .pad([
      [0, 0],
      [0, 1],
    ])
    .slice([0, 1])
    .reshape(values.shape);
}

/** The carry into each cell from the next: `discount` if that is an agent's turn, else 1, as padding and masked turns take no time. */
export function discountPerTurn(mask: tf.Tensor, discount: number): tf.Tensor {
  return following(mask)
    .mul(discount - 1)
    .add(1);
}
