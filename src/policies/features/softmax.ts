import * as tf from '@tensorflow/tfjs';
import type { Compaction, Pass } from '../contract';
import type { DecisionTable } from './sampler';
import { menuSoftmax, slotSlopes, sumChains } from './kernels/menus';
import { chainSlots, layOut } from './layout';
import { prepareRows } from './mlp';

/** Uploads the decisions once, and returns the pass over them. Call inside `tf.tidy`. */
export function preparePolicy(
  table: DecisionTable,
  compaction: Compaction = {},
): (weights: tf.Tensor) => Pass {
  const layout = layOut(table, compaction);
  const scoreRows = prepareRows(layout.rows, table.width);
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
