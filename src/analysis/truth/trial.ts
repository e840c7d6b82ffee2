/** One batch of the scorecard: every estimator on the same rollouts, beside the truth. */
import * as tf from '@tensorflow/tfjs';
import { assignCredit } from '../../algorithms/advantages/credit';
import { cellOf, type TurnTable } from '../../algorithms/advantages/table';
import { lossOptions } from '../../algorithms/losses/registry';
import { range, sum } from '../../core/math';
import { deriveSeed, Rng } from '../../core/rng';
import type { Model } from '../../policies/contract';
import { aimOf, lessonOf, policyGradient } from '../../training/learner/gradients';
import type { Registry } from '../../training/registry';
import type { Arena } from '../../training/rollouts/arena';
import { groupSpecs, type GroupSpec, type Networks } from '../../training/rollouts/spec';
import { playBatch, type Batch } from '../../training/rollouts/batch';
import type { Trial } from './measures';
import { Forker } from './trueCredit';

const GROUPS = 8;
const REFERENCE_GROUPS = 32;
const REFERENCE_ROLLOUTS = 8;
const FORKED_TURNS = 12;
const FORKS = 32;

/** Σ A · ∇ log π over the batch's decisions. A mean would divide by a count that the actions decide. */
export async function gradientSum(
  batch: Batch,
  advantages: Float32Array,
  policy: Model,
  registry?: Registry,
): Promise<Float32Array> {
  const aim = await aimOf(policy, lossOptions.parse({}), registry);
  const lesson = lessonOf(batch, aim);
  const gradient = tf.tidy(() =>
    policyGradient(lesson, advantages, aim)(tf.tensor1d(policy.weights)).gradient.mul(-lesson.total),
  );
  return (await gradient.data<'float32'>().finally(() => gradient.dispose())).slice();
}

/**
 * Reward still to come, less that of other rollouts from the same cell on. The baseline does not depend
 * on the rollout's own actions, so the gradient is unbiased. Where a novelty premium ties a group's
 * rewards together, the others come from the next group.
 */
export function unbiasedAdvantages({ shape, reward, mask }: TurnTable, entangled: boolean): Float32Array {
  const [groups, rollouts] = shape;
  const length = cellOf(shape, 0, 1, 0);
  const toCome = reward.slice();
  for (let cell = toCome.length - 2; cell >= 0; cell--)
    if ((cell + 1) % length !== 0) toCome[cell] += toCome[cell + 1];
  return Float32Array.from(toCome, (own, cell) => {
    if (mask[cell] === 0) return 0;
    const [group, rollout] = [Math.floor(cell / length / rollouts), Math.floor(cell / length) % rollouts];
    const peers = entangled ? (group + 1) % groups : group;
    let others = 0;
    for (let other = 0; other < rollouts; other++)
      if (other !== rollout) others += toCome[cellOf(shape, peers, other, 0) + (cell % length)];
    return own - others / (rollouts - 1);
  });
}

export interface TrialSetup {
  /** The arena that trains, and the one whose rewards are the objective. */
  arena: Arena;
  objective: Arena;
  /** The policy, and the point of the run at which it played. */
  networks: Networks;
  spec: GroupSpec;
}

export async function runTrial(
  { arena, objective, networks, spec }: TrialSetup,
  number: number,
): Promise<Trial> {
  const { config, registry } = arena;
  const { split, progress, threshold } = spec;
  const fresh = (stream: string, groups: number, rollouts: number): GroupSpec[] =>
    groupSpecs(config, `${stream} ${number}`, groups, { split, progress, threshold, rollouts });

  const specs = fresh('scorecard', GROUPS, spec.rollouts);
  const batch = await playBatch(arena, specs, networks, { withStates: true });
  const names = Object.keys(registry.estimators);
  const advantages: Record<string, Float32Array> = {};
  const gradients: Trial['gradients'] = {};
  for (const estimator of names) {
    const options = { ...config.credit, estimator, whiten: false, reweight: false };
    advantages[estimator] = (await assignCredit(batch.turns, options, registry.estimators)).advantage;
    gradients[estimator] = await gradientSum(batch, advantages[estimator], networks.policy, registry);
  }

  const { shape, mask } = batch.turns;
  const length = cellOf(shape, 0, 1, 0);
  const rng = new Rng(deriveSeed(config.seed, 'scorecard turns', number));
  const turns: Trial['turns'] = [];
  for (const cell of rng
    .shuffled(range(mask.length).filter((index) => mask[index] === 1))
    .slice(0, FORKED_TURNS)) {
    const row = Math.floor(cell / length);
    const forker = await Forker.replay(objective, specs[Math.floor(row / spec.rollouts)], networks);
    turns.push({
      truth: await forker.measure(row % spec.rollouts, sum(mask.subarray(row * length, cell)), FORKS),
      advantages: Object.fromEntries(names.map((name) => [name, advantages[name][cell]])),
    });
  }

  const large = await playBatch(
    objective,
    fresh('reference', REFERENCE_GROUPS, REFERENCE_ROLLOUTS),
    networks,
  );
  const unbiased = unbiasedAdvantages(large.turns, objective.config.rewards.novelty > 0);
  return {
    gradients,
    reference: await gradientSum(large, unbiased, networks.policy, registry),
    turns,
    groups: GROUPS,
    rollouts: GROUPS * spec.rollouts,
    referenceRollouts: REFERENCE_GROUPS * REFERENCE_ROLLOUTS,
  };
}
