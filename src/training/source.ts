import { playBatch, playTallies, type Batch, type BatchOptions } from '../rollouts/batch';
import type { Runner } from '../rollouts/runner';
import type { GroupSpec, Networks } from '../rollouts/spec';
import type { Tally } from '../rollouts/tally';
import type { ShardGradient, ShardJob } from './learner/shards';

/** Where weights that are at hand get their rollouts and their shards' gradients: this thread, or a pool of workers. */
export interface RolloutSource {
  batch(specs: GroupSpec[], networks: Networks, options?: BatchOptions): Promise<Batch>;
  tallies(specs: GroupSpec[], networks: Networks): Promise<Tally[]>;
  /** For a policy that learns in shards. */
  gradients(job: ShardJob): Promise<ShardGradient[]>;
}

export function localSource(runner: Runner): RolloutSource {
  return {
    batch: (...args) => playBatch(runner, ...args),
    tallies: (...args) => playTallies(runner, ...args),
    gradients: async (job) => (await import('./learner/shards')).shardGradients(job, runner.registry),
  };
}
