import type { Tally } from '../rollouts/tally';
import type { Group } from '../core/rollout';
import type { ShardGradient, ShardJob } from './learner/shards';
import type { Runner, PlayOptions } from '../rollouts/runner';
import type { GroupSpec, Networks } from '../rollouts/spec';
import { playBatch, playTallies, replayGroup, type Batch } from '../rollouts/batch';

/** Where the training loop gets its rollouts and its shards' gradients: this thread, or a pool of workers. */
export interface RolloutSource {
  batch(specs: GroupSpec[], networks: Networks): Promise<Batch>;
  tallies(specs: GroupSpec[], networks: Networks): Promise<Tally[]>;
  /** The same group again, this time with text, boards and probabilities. */
  replay(spec: GroupSpec, networks: Networks, options?: PlayOptions): Promise<Group>;
  /** For a policy that learns in shards. */
  gradients(job: ShardJob): Promise<ShardGradient[]>;
}

export function localSource(runner: Runner): RolloutSource {
  return {
    batch: (specs, networks) => playBatch(runner, specs, networks),
    tallies: (specs, networks) => playTallies(runner, specs, networks),
    replay: (spec, networks, options) => replayGroup(runner, spec, networks, options),
    gradients: async (job) => (await import('./learner/shards')).shardGradients(job, runner.registry),
  };
}

/** What the loop works with: the run's settings and parts, and somebody to play its rollouts. */
export interface Workshop {
  runner: Runner;
  source: RolloutSource;
}

export function localWorkshop(runner: Runner): Workshop {
  return { runner, source: localSource(runner) };
}
