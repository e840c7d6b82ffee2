import { usesCritic } from '../algorithms/advantages/options';
import { InputError } from '../core/errors';
import { deriveSeed, Rng } from '../core/rng';
import { createNetwork, featureNames } from '../policies/features/network';
import { playingNetworks, type Checkpoint } from './checkpoint';
import { trainable } from './learner/adam';
import { imitate } from './learner/imitate';
import { START } from './length';
import { localSource } from './source';
import type { Runner } from '../rollouts/runner';
import { groupSpecs, type Networks } from '../rollouts/spec';

const CRITIC_HIDDEN = 16;
const IMITATION_GROUPS = 16;

export async function initialCheckpoint(
  runner: Runner,
  source = localSource(runner),
  withCritic = usesCritic(runner.config.credit, runner.registry.estimators),
): Promise<Checkpoint> {
  const { config, registry } = runner;
  const refusal = runner.refusal();
  if (refusal) throw new InputError(refusal);
  const policy = registry.policies[config.policy.kind];
  const learning = await policy.loadLearning();
  const rng = new Rng(deriveSeed(config.seed, 'weights'));
  const specs = groupSpecs(config, 'imitation', IMITATION_GROUPS, {
    split: 'train',
    rollouts: 8,
    progress: 0,
  });
  const base = await learning.base(runner.environmentSet, {
    rng,
    play: async (model) => (await source.batch(specs, { policy: model })).decisions,
    imitate: async (model, examples, descent) =>
      (await imitate(learning, trainable(model), examples, descent)).state.network,
  });
  const checkpoint: Checkpoint = { ...START, policy: trainable(base), base, stale: [] };
  if (withCritic && policy.stateFeatures)
    checkpoint.critic = trainable(
      createNetwork(featureNames([policy.stateFeatures(base)]), CRITIC_HIDDEN, rng),
    );
  return checkpoint;
}

/** The untrained policy, with the critic that it would start with, so that every estimator can score its play. */
export async function untrainedNetworks(runner: Runner): Promise<Networks> {
  return playingNetworks(await initialCheckpoint(runner, undefined, true));
}
