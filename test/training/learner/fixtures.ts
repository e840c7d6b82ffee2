/** Fixed batches for the learner's tests. They are made without tfjs, so every backend gets the same ones. */
import { startCredit } from '../../../src/algorithms/advantages/credit';
import { learn } from '../../../src/training/learner/learn';
import * as tf from '@tensorflow/tfjs';
import { emptyTable } from '../../../src/algorithms/advantages/table';
import { range, sum } from '../../../src/core/math';
import { Rng } from '../../../src/core/rng';
import { createNetwork } from '../../../src/policies/features/network';
import { LOSSES } from '../../../src/algorithms/losses/registry';
import { learning } from '../../../src/policies/features/learning';
import { wholeBatch, policyGradient } from '../../../src/training/learner/gradients';

export const WIDTH = 7;

/**
 * Awkward on purpose: sizes that fill no tile, menus of 1 to 9 candidates, turns of 1 to 3 decisions,
 * more rows than a block, one row that hundreds of candidates share, advantages of 0, and ratios to clip.
 */
export function raggedProblem(seed = 1, hidden = 21) {
  const rng = new Rng(seed);
  const network = createNetwork(range(WIDTH).map(String), hidden, rng);
  const base = createNetwork(network.features, hidden, rng);
  const turns = emptyTable([5, 7, 1, 9]);
  for (let rollout = 0; rollout < 35; rollout++)
    turns.mask.fill(1, 9 * rollout, 9 * rollout + rng.integer(1, 9));
  turns.tokens = turns.mask.map((played) => played * rng.integer(1, 3));
  const candidates = new Int32Array(sum(turns.tokens)).map(() => rng.integer(1, 9));
  let rowCount = 1;
  const rowOf = new Int32Array(sum(candidates)).map(() => (rng.chance(0.2) ? 0 : rowCount++));
  const features = (count) =>
    new Float32Array(count * WIDTH).map(() => (rng.chance(0.3) ? 0 : rng.uniform(-2, 2)));
  const decisions = {
    width: WIDTH,
    rows: features(rowCount),
    rowOf,
    candidates,
    choice: candidates.map((count) => rng.integer(0, count - 1)),
    logProb: Float32Array.from(candidates, (count) => -Math.log(count) + 0.3 * rng.normal()),
  };
  const batch = { turns, decisions, states: features(sum(turns.mask)), tallies: [], moves: [] };
  // One advantage for each rollout, as GSPO's sequence ratio expects.
  const perRollout = range(35).map(() => (rng.chance(0.3) ? 0 : rng.normal()));
  const advantages = Float32Array.from(
    turns.mask,
    (played, cell) => played * perRollout[Math.floor(cell / 9)],
  );
  return {
    network,
    base,
    batch,
    advantages,
    returns: Float32Array.from(turns.mask, (played) => played * rng.normal()),
  };
}

export function gradientOf(batch, advantages, base, options) {
  const settings = { learning, base, loss: LOSSES[options.objective], options };
  return policyGradient(wholeBatch(batch, settings), advantages, settings);
}

/** The gradient and the reported scalars, as plain numbers. */
export async function evaluateAt(network, prepare) {
  const tensors = tf.tidy(() => {
    const { gradient, report } = prepare()(tf.tensor1d(network.weights));
    return { gradient, ...report };
  });
  const values = {};
  for (const name in tensors) values[name] = [...(await tensors[name].data())];
  tf.dispose(tensors);
  return values;
}

/** Wide enough that some of the ragged batch's rollouts are clipped and some are not. */
export const LOSS_VARIANTS = {
  plain: { sequenceClipLow: 0.05, sequenceClipHigh: 0.08 },
  regularised: { kl: 0.3, entropy: 0.1, dualClip: 1.4, clipHigh: 0.28, aggregation: 'sequence-mean' },
};

/** Credit, then the update. */
export async function learnFrom(batch, state, config) {
  return learn(batch, await startCredit(batch.turns, config.credit), state, config);
}
