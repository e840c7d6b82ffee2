import * as tf from '@tensorflow/tfjs';
import type { DecisionTable } from './sampler';
import { menuSoftmax, slotSlopes, sumChains } from './kernels/menus';
import { chainSlots, layOut, type Compaction } from './layout';
import { prepareRows } from './mlp';

/** The policy's view of a batch's decisions under one set of weights. */
export interface PolicyPass {
  /** Of the candidate chosen, and of the whole softmax, per decision. */
  logProb: tf.Tensor;
  entropy: tf.Tensor;
  /** The gradient of Σ (logProbSlope · logProb + entropySlope · entropy). */
  backward(logProbSlope: tf.Tensor, entropySlope?: tf.Tensor): tf.Tensor;
}

/** Uploads the decisions once, and returns the pass over them. Call inside `tf.tidy`. */
export function preparePolicy(
  table: DecisionTable,
  width: number,
  compaction: Compaction = {},
): (weights: tf.Tensor) => PolicyPass {
  const layout = layOut(table, width, compaction);
  const scoreRows = prepareRows(layout.rows, width);
  const firstSlot = tf.tensor1d(layout.firstSlot);
  const rowOfSlot = tf.tensor1d(layout.rowOfSlot);
  const choice = tf.tensor1d(layout.choice);
  const [head, next] = chainSlots(layout).map((links) => tf.tensor1d(links));

  return (weights) => {
    const scores = scoreRows(weights);
    const menus = { scores: scores.values, firstSlot, rowOfSlot, choice };
    const softmax = menuSoftmax(menus, {});
    return {
      logProb: softmax.slice(0, 1).flatten(),
      entropy: softmax.slice(1, 1).flatten(),
      backward(logProbSlope, entropySlope = tf.zerosLike(logProbSlope)) {
        const values = slotSlopes({ ...menus, softmax, slopes: tf.concat([logProbSlope, entropySlope]) }, {});
        return scores.backward(sumChains({ values, head, next }, {}));
      },
    };
  };
}
