import { isError, WorkerDied } from '../core/errors';
import type { Setup } from '../rollouts/spec';
import type { RolloutSource } from '../training/source';
import type { Calls } from '../core/calls';
import { openNestedWorker } from './connection';
import type * as Rollouts from './roles/rollouts';

/** Work that kills this many workers in a row is the cause, not bad luck. */
const ATTEMPTS = 3;

export interface RolloutWorker extends RolloutSource {
  load(setup: Setup): Promise<void>;
}

/** A rollout worker that is replaced when it dies. Groups depend on their seeds alone, so a retry changes nothing. */
export function startRolloutWorker(onReplaced: () => void): RolloutWorker {
  let worker = openNestedWorker<typeof Rollouts>('rollouts');
  let setup: Setup;

  async function ask<Result>(work: (api: Calls<typeof Rollouts>) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        if (attempt > 1) await worker.api.load(setup);
        return await work(worker.api);
      } catch (error) {
        if (!isError(error, WorkerDied) || attempt === ATTEMPTS) throw error;
        worker = openNestedWorker('rollouts');
        onReplaced();
      }
    }
  }

  return {
    load(next) {
      setup = next;
      return ask((api) => api.load(next));
    },
    batch: (...args) => ask((api) => api.batch(...args)),
    tallies: (specs, networks) => ask((api) => api.tallies(specs, networks)),
    gradients: (job) => ask((api) => api.gradients(job)),
  };
}
