import * as tf from '@tensorflow/tfjs';
import { usesCritic } from '../algorithms/advantages/options';
import { deriveSeed, Rng } from '../core/rng';
import { ACTION_FEATURES, NOTE_FEATURES } from '../envs/notes/features';
import { ENVIRONMENTS } from '../envs/registry';
import { STATE_FEATURES } from '../policies/features/critic';
import { createNetwork, featureNames, type Network } from '../policies/features/network';
import { withOwnRows, type DecisionTable } from '../policies/features/sampler';
import type { Checkpoint } from './checkpoint';
import { environmentsOf, type Config } from './config/schema';
import { descend, trainable } from './learner/adam';
import { preparePolicy } from '../policies/features/softmax';
import { groupSpecs } from './rollouts/arena';
import type { RolloutSource } from './rollouts/source';

const CRITIC_HIDDEN = 16;
const IMITATION_GROUPS = 16;

/** The decisions in which the note recommends a candidate, relabelled as if that one had been chosen. */
function believingTheNote({ rows, candidates }: DecisionTable, features: string[]): DecisionTable {
  const width = features.length;
  const recommended = features.indexOf(ACTION_FEATURES.names[ACTION_FEATURES.at.noteHelps]);
  const kept = { rows: [] as number[], candidates: [] as number[], choice: [] as number[] };
  let start = 0;
  for (const count of candidates) {
    const menu = rows.subarray(start, (start += count * width));
    const cell = menu.findIndex((value, index) => index % width === recommended && value > 0);
    if (cell < 0) continue;
    for (const value of menu) kept.rows.push(value);
    kept.candidates.push(count);
    kept.choice.push(Math.floor(cell / width));
  }
  return {
    rows: Float32Array.from(kept.rows),
    candidates: Int32Array.from(kept.candidates),
    choice: Int32Array.from(kept.choice),
    logProb: new Float32Array(kept.choice.length),
  };
}

/** A few steps towards "believe your note", as an instruction-tuned model would. The note writer gets none. */
async function imitate(fresh: Network, config: Config, source: RolloutSource): Promise<Network> {
  const specs = groupSpecs(config, 'imitation', IMITATION_GROUPS, {
    split: 'train',
    rollouts: 8,
    progress: 0,
  });
  const { decisions, width } = await source.batch(specs, { policy: fresh });
  const examples = believingTheNote(withOwnRows(decisions, width), fresh.features);
  const count = examples.choice.length;
  if (count === 0) return fresh;
  const descent = { steps: config.policy.imitationSteps, learningRate: 0.01, maxGradientNorm: 1 };
  const { state } = await descend(trainable(fresh), descent, () => {
    const pass = preparePolicy(examples, fresh.features.length);
    return (weights) => ({ gradient: pass(weights).backward(tf.fill([count], -1 / count)), report: {} });
  });
  return state.network;
}

export function policyFeatures(config: Config): string[] {
  const sets = environmentsOf(config).flatMap((name) => ENVIRONMENTS[name].features);
  return featureNames(config.sequence.tasks > 1 ? [...sets, NOTE_FEATURES] : sets);
}

export async function initialCheckpoint(config: Config, source: RolloutSource): Promise<Checkpoint> {
  const rng = new Rng(deriveSeed(config.seed, 'weights'));
  const fresh = createNetwork(policyFeatures(config), config.policy.hidden, rng);
  const base = config.policy.imitationSteps > 0 ? await imitate(fresh, config, source) : fresh;
  const checkpoint: Checkpoint = { update: 0, decisions: 0, policy: trainable(base), base, stale: [] };
  if (usesCritic(config.credit))
    checkpoint.critic = trainable(createNetwork(featureNames([STATE_FEATURES]), CRITIC_HIDDEN, rng));
  return checkpoint;
}
