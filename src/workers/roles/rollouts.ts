/** One member of the rollout pool. For the small policy it needs no tfjs. */
import { transfer } from 'comlink';
import { Runner } from '../../rollouts/runner';
import type { Setup } from '../../rollouts/spec';
import { buffersOf } from '../../rollouts/batch';
import { localSource, type RolloutSource } from '../../training/source';
import { registry } from '../registry';

let source: RolloutSource;

export async function load(setup: Setup): Promise<void> {
  // The policy loads now, so that the first batch does not wait for it.
  const [runner] = await Promise.all([
    Runner.load(setup, { registry }),
    registry.policies[setup.config.policy.kind].loadPlaying(),
  ]);
  source = localSource(runner);
}

export const batch: RolloutSource['batch'] = async (...args) => {
  const played = await source.batch(...args);
  return transfer(played, buffersOf(played));
};

export const tallies: RolloutSource['tallies'] = (specs, networks) => source.tallies(specs, networks);

export const gradients: RolloutSource['gradients'] = (job) => source.gradients(job);
