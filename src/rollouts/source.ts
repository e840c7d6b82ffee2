import type { Tally } from './tally';
import type { Group } from '../core/rollout';
import type { ShardGradient, ShardJob } from '../training/learner/shards';
import type { Arena, PlayOptions } from './arena';
import type { GroupSpec, Networks } from './spec';
import { playBatch, playTallies, replayGroup, type Batch } from './batch';

/** Where the training loop gets its rollouts and its shards' gradients: this thread, or a pool of workers. */
export interface RolloutSource {
  batch(specs: GroupSpec[], networks: Networks): Promise<Batch>;
  tallies(specs: GroupSpec[], networks: Networks): Promise<Tally[]>;
  /** The same group again, this time with text, boards and probabilities. */
  replay(spec: GroupSpec, networks: Networks, options?: PlayOptions): Promise<Group>;
  /** For a policy that learns in shards. */
  gradients(job: ShardJob): Promise<ShardGradient[]>;
}

export function localSource(arena: Arena): RolloutSource {
  return {
    batch: (specs, networks) => playBatch(arena, specs, networks),
    tallies: (specs, networks) => playTallies(arena, specs, networks),
    replay: (spec, networks, options) => replayGroup(arena, spec, networks, options),
    gradients: async (job) =>
      (await import('../training/learner/shards')).shardGradients(job, arena.registry),
  };
}

/** What the loop works with: the run's settings and parts, and somebody to play its rollouts. */
export interface Workshop {
  arena: Arena;
  source: RolloutSource;
}

export function localWorkshop(arena: Arena): Workshop {
  return { arena, source: localSource(arena) };
}
