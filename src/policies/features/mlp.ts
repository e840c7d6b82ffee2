/** The network of `network.ts` in tfjs, with its backward pass written out. */
import * as tf from '@tensorflow/tfjs';
import { summed } from '../tensors/sumParts';
import { backwardParts, forward } from './kernels/network';

export interface Scores {
  /** One per row. */
  values: tf.Tensor;
  /** The gradient of Σ slope · score. Rows past the end of `slope` are left out. */
  backward(slope: tf.Tensor): tf.Tensor;
}

/**
 * Uploads a matrix of rows once, and returns the pass over them. Call inside `tf.tidy`.
 * The weights are a row for each feature, then the output row.
 */
export function prepareRows(matrix: Float32Array, width: number): (weights: tf.Tensor) => Scores {
  const rows = tf.tensor(matrix, [matrix.length / width, width]);
  return (flat) => {
    const weights = flat.reshape([width + 1, -1]);
    const hidden = weights.shape[1]!;
    const scored = forward({ rows, weights }, {});
    return {
      values: scored.slice(0, 1).flatten(),
      backward(slope) {
        const [input, output] = tf.split(weights, [width, 1]);
        // Both layers' gradients follow from (slope ⊙ rows)ᵀ · relu′.
        const shared = summed(backwardParts({ rows, scored, slope }, { hidden })).reshape([width, hidden]);
        return tf.concat([shared.mul(output), shared.mul(input).sum(0, true)]).flatten();
      },
    };
  };
}
