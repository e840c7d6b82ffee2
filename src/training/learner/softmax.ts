import * as tf from '@tensorflow/tfjs';
import { maximum } from '../../core/math';
import type { DecisionTable } from '../../policies/smallPolicy';
import { scoreRows } from './mlp';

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
  { rows, candidates, choice }: DecisionTable,
  width: number,
): (weights: tf.Tensor) => PolicyPass {
  const rowCount = rows.length / width;
  const widest = maximum(candidates);
  // Only the softmax is padded. An empty slot reads one extra score, too low ever to be chosen.
  const rowOfSlot = new Int32Array(choice.length * widest).fill(rowCount);
  const slotOfRow = new Int32Array(rowCount);
  const chosenSlots = new Float32Array(rowOfSlot.length);
  let row = 0;
  candidates.forEach((count, decision) => {
    chosenSlots[decision * widest + choice[decision]] = 1;
    for (let slot = decision * widest; slot < decision * widest + count; slot++)
      slotOfRow[(rowOfSlot[slot] = row++)] = slot;
  });
  const features = tf.tensor(rows, [rowCount, width]);
  const toSlots = tf.tensor(rowOfSlot, [choice.length, widest]);
  const toRows = tf.tensor1d(slotOfRow);
  const chosen = tf.tensor(chosenSlots, toSlots.shape);

  return (weights) => {
    const scores = scoreRows(features, weights);
    const logits = tf.concat([scores.values, tf.tensor1d([-1e9])]).gather(toSlots);
    const shifted = logits.sub(logits.max(1, true)).maximum(-80);
    const odds = shifted.exp();
    const total = odds.sum(1, true);
    const probabilities = odds.div(total);
    const logProbs = shifted.sub(total.log());
    const entropy = probabilities.mul(logProbs).sum(1).neg();
    return {
      logProb: logProbs.mul(chosen).sum(1),
      entropy,
      backward(logProbSlope, entropySlope) {
        let slopes = chosen.sub(probabilities).mul(logProbSlope.expandDims(1));
        if (entropySlope) {
          const surprise = logProbs.add(entropy.expandDims(1));
          slopes = slopes.sub(probabilities.mul(surprise).mul(entropySlope.expandDims(1)));
        }
        return scores.backward(slopes.flatten().gather(toRows));
      },
    };
  };
}
