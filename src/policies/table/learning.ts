import * as tf from '@tensorflow/tfjs';
import type { Learning } from '../contract';
import { TABLE_POLICY, type Picks, type Table } from './model';

/** Rows past the indices stay 0, which is what padding needs. */
function oneHot(indices: Int32Array, rows: number, depth: number): tf.Tensor {
  const values = new Float32Array(rows * depth);
  indices.forEach((index, row) => (values[row * depth + index] = 1));
  return tf.tensor2d(values, [rows, depth]);
}

export const learning: Learning<Table, Picks> = {
  async base({ environments: [{ world }] }) {
    const { states, actions } = world.probe!;
    return { kind: TABLE_POLICY, states, actions, weights: new Float32Array(states * actions) };
  },

  prepare({ state, action }, { states, actions }, { length = state.length }) {
    const [rows, chosen] = [oneHot(state, length, states), oneHot(action, length, actions)];
    return (weights) => {
      const logProbs = rows.matMul(weights.reshape([states, actions]).logSoftmax());
      const probabilities = logProbs.exp();
      const entropy = probabilities.mul(logProbs).sum(1).neg();
      return {
        logProb: logProbs.mul(chosen).sum(1),
        entropy,
        // dLogits = slope · (1[chosen] − p) − entropySlope · p · (log p + H)
        backward(slope, entropySlope) {
          let dLogits = chosen.sub(probabilities).mul(slope.expandDims(1));
          if (entropySlope)
            dLogits = dLogits.sub(
              probabilities.mul(logProbs.add(entropy.expandDims(1))).mul(entropySlope.expandDims(1)),
            );
          return rows.transpose().matMul(dLogits).flatten();
        },
      };
    };
  },

  slice: ({ state, action, logProb }, from, to) => ({
    state: state.slice(from, to),
    action: action.slice(from, to),
    logProb: logProb.slice(from, to),
  }),

  footprint: ({ state }, { states, actions }) => ({
    memory: 4 * state.length * (3 * states + 12 * actions),
    largestBuffer: 4 * state.length * Math.max(states, actions),
  }),
};
