import type { Tally } from './tally';
import type { Group } from '../../core/rollout';
import { createActors, type Arena, type GroupSpec, type Networks, type PlayOptions } from './arena';
import { playBatch, playTallies, type Batch } from './batch';

/** Where the training loop gets its rollouts: this thread, or a pool of workers. */
export interface RolloutSource {
  batch(specs: GroupSpec[], networks: Networks): Promise<Batch>;
  tallies(specs: GroupSpec[], networks: Networks): Promise<Tally[]>;
  /** The same group again, this time with text, boards and probabilities. */
  replay(spec: GroupSpec, networks: Networks, options?: PlayOptions): Promise<Group>;
}

export function localSource(arena: Arena): RolloutSource {
  return {
    batch: (specs, networks) => playBatch(arena, specs, networks),
    tallies: (specs, networks) => playTallies(arena, specs, networks),
    replay: (spec, networks, options) =>
      arena.playGroup(spec, createActors(networks), { ...options, withText: true }),
  };
}
