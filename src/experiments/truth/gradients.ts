/** The policy gradients of many sets of advantages on one batch, for little more than the price of a few. */
import * as tf from '@tensorflow/tfjs';
import { dot, range } from '../../core/math';
import { cellOf } from '../../algorithms/advantages/table';
import type { Model } from '../../policies/contract';
import { locateDecisions, type Batch } from '../../rollouts/batch';
import { BUILT_IN } from '../../training/registry';

/** What is left of a vector below this share of its length is the rounding of float32 advantages. */
const ROUNDING = 1e-6;

function addScaled(total: Float64Array, scale: number, vector: Float64Array): void {
  for (let at = 0; at < total.length; at++) total[at] += scale * vector[at];
}

/** Orthonormal vectors that span the given ones, by Gram and Schmidt's method. */
function basisOf(vectors: Float64Array[]): Float64Array[] {
  const basis: Float64Array[] = [];
  for (const vector of vectors) {
    const rest = vector.slice();
    for (const axis of basis) addScaled(rest, -dot(rest, axis), axis);
    const length = Math.sqrt(dot(rest, rest));
    if (length > ROUNDING * Math.sqrt(dot(vector, vector))) basis.push(rest.map((value) => value / length));
  }
  return basis;
}

/**
 * Σ A · ∇ log π for each set of advantages, which has one for each decision. A mean would divide by a count that the
 * actions decide. All share the forward pass. The sum is linear in A, and within a group many estimators differ only
 * in scale or offset, so the backward pass runs once for each vector of a basis.
 */
export async function gradientSums(
  batch: Batch,
  advantages: Float32Array[],
  policy: Model,
  registry = BUILT_IN,
): Promise<Float32Array[]> {
  const learning = await registry.policies[policy.kind].loadLearning();
  const { cell } = locateDecisions(batch);
  const { shape } = batch.turns;
  const groupStarts = range(shape[0]).map(
    (group) => cell.findLastIndex((own) => own < cellOf(shape, group, 0, 0)) + 1,
  );
  const borders = [...new Set([...(learning.inShards ? groupStarts : [0]), cell.length])];

  const totals = advantages.map(() => new Float64Array(policy.weights.length));
  for (const [index, to] of borders.slice(1).entries()) {
    const from = borders[index];
    const parts = advantages.map((all) => new Float64Array(all.subarray(from, to)));
    const basis = basisOf(parts);
    if (basis.length === 0) continue;
    const decisions = learning.inShards ? learning.slice!(batch.decisions, from, to) : batch.decisions;
    const learnsFrom = range(to - from).map((decision) => Number(parts.some((part) => part[decision] !== 0)));
    const tensors = tf.tidy(() => {
      const { backward } = learning.prepare(decisions, policy, { learnsFrom })(tf.tensor1d(policy.weights));
      return basis.map((axis) => tf.tidy(() => backward(tf.tensor1d(Float32Array.from(axis)))));
    });
    const gradients = await Promise.all(tensors.map((tensor) => tensor.data())).finally(() =>
      tf.dispose(tensors),
    );
    basis.forEach((axis, at) => {
      const gradient = new Float64Array(gradients[at]);
      parts.forEach((part, set) => {
        const along = dot(part, axis);
        if (along ** 2 > ROUNDING ** 2 * dot(part, part)) addScaled(totals[set], along, gradient);
      });
    });
  }
  return totals.map((total) => new Float32Array(total));
}
