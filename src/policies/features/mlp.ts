/** The network of `network.ts` in tfjs, with its backward pass written out. */
import * as tf from '@tensorflow/tfjs';
import { range } from '../../core/math';
import { backwardParts, forward } from './kernels/network';
import { sumParts } from '../tensors/sumParts';
import { onGpu, padded } from '../tensors/shapes';

export interface Scores {
  /** One per row. */
  values: tf.Tensor;
  /** The gradient of Σ slope · score. Rows past the end of `slope` are left out. */
  backward(slope: tf.Tensor): tf.Tensor;
}

/** The scores, and the product M = (slope ⊙ X)ᵀ · relu′, from which both layers' gradients follow. */
type Pass = (weights: tf.Tensor) => { values: tf.Tensor; product(slope: tf.Tensor): tf.Tensor };

function fusedPass(matrix: Float32Array, width: number): Pass {
  const rows = tf.tensor(matrix, [matrix.length / width, width]);
  return (weights) => {
    const scored = forward({ rows, weights }, {});
    const hidden = weights.shape[1]!;
    return {
      values: scored.slice(0, 1).flatten(),
      product: (slope) =>
        sumParts({ parts: backwardParts({ rows, scored, slope }, { hidden }) }, {}).reshape([width, hidden]),
    };
  };
}

/** Rows to a block, whose hidden layer then stays in the cache. A power of two would transpose far slower. */
const BLOCK = 2000;
/** A hidden layer of up to this many numbers is kept for the backward pass. A larger one is worked out again. */
const MOST_KEPT = 2 ** 20;

function blockedPass(matrix: Float32Array, width: number): Pass {
  const blocks = range(Math.ceil(matrix.length / width / BLOCK)).map((block) => {
    const values = matrix.subarray(block * BLOCK * width, (block + 1) * BLOCK * width);
    return tf.tensor(values, [values.length / width, width]);
  });
  return (weights) => {
    const [input, output] = tf.split(weights, [width, 1]);
    const column = output.reshape([-1, 1]);
    const hiddenOf = (rows: tf.Tensor): tf.Tensor =>
      tf.fused.matMul({ a: rows, b: input, activation: 'relu' });
    const kept = (matrix.length / width) * column.size <= MOST_KEPT ? blocks.map(hiddenOf) : [];
    const hidden = (block: number): tf.Tensor => kept[block] ?? hiddenOf(blocks[block]);
    const scores = blocks.map((_, block) => tf.tidy(() => tf.matMul(hidden(block), column)));
    return {
      values: tf.concat(scores).flatten(),
      product(slope) {
        // On wasm a slice copies the whole tensor first, which would be quadratic here.
        const slopes = slope.dataSync<'float32'>();
        let total = tf.zeros([column.size, width]);
        for (let block = 0; block * BLOCK < slope.size; block++) {
          const before = total;
          total = tf.tidy(() => {
            const rows = blocks[block];
            const own = padded(slopes.subarray(block * BLOCK, (block + 1) * BLOCK), rows.shape[0]);
            // wasm repacks a right operand slowly, so the wide one goes on the left.
            return before.add(
              tf.matMul(hidden(block).step().transpose(), rows.mul(tf.tensor(own, [own.length, 1]))),
            );
          });
          before.dispose();
        }
        return total.transpose();
      },
    };
  };
}

/**
 * Uploads a matrix of rows once, and returns the pass over them. Call inside `tf.tidy`.
 * The weights are a row for each feature, then the output row.
 */
export function prepareRows(matrix: Float32Array, width: number): (weights: tf.Tensor) => Scores {
  const pass = (onGpu() ? fusedPass : blockedPass)(matrix, width);
  return (flat) => {
    const weights = flat.reshape([width + 1, -1]);
    const { values, product } = pass(weights);
    return {
      values,
      backward(slope) {
        const [input, output] = tf.split(weights, [width, 1]);
        const shared = product(slope);
        return tf.concat([shared.mul(output), shared.mul(input).sum(0, true)]).flatten();
      },
    };
  };
}
