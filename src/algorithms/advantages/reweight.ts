import * as tf from '@tensorflow/tfjs';

const LOWEST = 0.8;
const HIGHEST = 100;
/** Halving the range this often first makes it narrower than CoD's tolerance of 0.05. */
const ROUNDS = 11;

/** w = exp(A / T). The cap keeps a huge unscaled advantage from overflowing float32. */
export function exponentialWeight(advantage: tf.Tensor, temperature: tf.Tensor): tf.Tensor {
  return advantage.div(temperature).minimum(60).exp();
}

/**
 * CoD's bisection for the T at which Σ n · A · exp(A/T) is zero, with n tokens or decisions a turn.
 * It stays on the device, so its rounds cost no readback.
 */
export function balancingTemperature(advantage: tf.Tensor, counts: tf.Tensor): tf.Tensor {
  const mass = advantage.mul(counts);
  let middle: tf.Tensor = tf.scalar((LOWEST + HIGHEST) / 2);
  for (let round = 1; round < ROUNDS; round++) {
    const stillNegative = mass.mul(exponentialWeight(advantage, middle)).sum().less(0).toFloat();
    const halfRange = (HIGHEST - LOWEST) / 2 ** round;
    middle = middle.add(tf.sub(0.5, stillNegative).mul(halfRange));
  }
  return middle;
}
