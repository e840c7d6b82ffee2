/** One member of the rollout pool. It needs no tfjs. */
import { transfer } from 'comlink';
import { Arena } from '../../training/rollouts/arena';
import type { Setup } from '../../training/rollouts/spec';
import { buffersOf } from '../../training/rollouts/batch';
import { localSource, type RolloutSource } from '../../training/rollouts/source';
import { registry } from '../registry';

let source: RolloutSource;

export async function load(setup: Setup): Promise<void> {
  source = localSource(await Arena.load(setup, { registry }));
}

export const batch: RolloutSource['batch'] = async (specs, networks) => {
  const played = await source.batch(specs, networks);
  return transfer(played, buffersOf(played));
};

export const tallies: RolloutSource['tallies'] = (specs, networks) => source.tallies(specs, networks);

export const replay: RolloutSource['replay'] = (spec, networks, options) =>
  source.replay(spec, networks, options);
