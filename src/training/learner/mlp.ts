/** The network of `policies/network` in tfjs, with its backward pass written out. */
import * as tf from '@tensorflow/tfjs';

export interface Scores {
  /** One per row. */
  values: tf.Tensor;
  /** The gradient of Σ slope · score, shaped as the weights. */
  backward(slope: tf.Tensor): tf.Tensor;
}

/** `rows` is [row, feature]; `weights` is [feature + 1, hidden], with the output row last. */
export function scoreRows(rows: tf.Tensor, weights: tf.Tensor): Scores {
  const [input, output] = tf.split(weights, [rows.shape[1]!, 1]);
  const hidden = tf.fused.matMul({ a: rows, b: input, activation: 'relu' });
  return {
    values: tf.matMul(hidden, output.transpose()).flatten(),
    backward(slope) {
      // Both gradients follow from M = (slope ⊙ X)ᵀ · relu′, so one large product is enough.
      const shared = tf.matMul(rows.transpose().mul(slope), hidden.step());
      return tf.concat([shared.mul(output), shared.mul(input).sum(0, true)]);
    },
  };
}
