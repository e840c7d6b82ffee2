import * as tf from '@tensorflow/tfjs';
import { cellOf } from '../../algorithms/advantages/table';
import { addTo, range } from '../../core/math';
import type { Decisions, Learning, Model } from '../../policies/contract';
import { locateDecisions, type Batch } from '../../rollouts/batch';
import { BUILT_IN } from '../../training/registry';

/** One backward pass for each set, after a forward pass that they share. */
function addOneByOne(
  learning: Learning,
  totals: Float32Array[],
  decisions: Decisions,
  model: Model,
  slopes: Float32Array[],
): void {
  const learnsFrom = range(decisions.logProb.length).map((decision) =>
    Number(slopes.some((set) => set[decision] !== 0)),
  );
  tf.tidy(() => {
    const { backward } = learning.prepare(decisions, model, { learnsFrom })(tf.tensor1d(model.weights));
    slopes.forEach((set, index) =>
      addTo(totals[index], tf.tidy(() => backward(tf.tensor1d(set))).dataSync<'float32'>()),
    );
  });
}

/**
 * Σ A · ∇ log π for each set of advantages, which has one for each decision. A mean would divide by a count that the
 * actions decide. A policy that learns in shards is given a group at a time.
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

  const totals = advantages.map(() => new Float32Array(policy.weights.length));
  for (const [index, to] of borders.slice(1).entries()) {
    const from = borders[index];
    const decisions = learning.inShards ? learning.slice!(batch.decisions, from, to) : batch.decisions;
    const slopes = advantages.map((all) => all.slice(from, to));
    if (learning.addGradients && slopes.length > 1) learning.addGradients(totals, decisions, policy, slopes);
    else addOneByOne(learning, totals, decisions, policy, slopes);
  }
  return totals;
}
