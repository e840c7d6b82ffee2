/** The work that a process of the pool can be given. The main process does the same work when there is no pool. */
import { loadObjective } from '../experiments/truth/trueCredit';
import type { Outcome } from '../experiments/outcome';
import type { Trial } from '../experiments/truth/scorecard';
import { turnReward, turnsOf } from '../core/rollout';
import type { Registry } from '../training/registry';
import { Runner } from '../rollouts/runner';
import { localSource, type RolloutSource } from '../training/source';
import type { Setup } from '../rollouts/spec';
import type { Sample } from '../training/run';
import { nameFile } from './ownFiles';

/** `text` has one entry for each of the trial's turns. */
export type TrialWithText = Trial & {
  text?: { state?: string; observation: string; action: string; reward: number }[];
};

export interface Jobs extends RolloutSource {
  /** Starts tfjs, and takes over the estimator files that the user named. */
  start(files: string[]): Promise<void>;
  /** For the methods of a rollout source. */
  load(setup: Setup): Promise<void>;
  train(setup: Setup, target: number, stopsAtTarget: boolean): Promise<Outcome>;
  trial(
    setup: Setup,
    origin: NonNullable<Sample['origin']>,
    number: number,
    estimators: string[],
    withText: boolean,
  ): Promise<TrialWithText>;
}

export function createJobs(registry: Registry): Jobs {
  let source: RolloutSource;
  return {
    async start(files) {
      for (const file of files) await nameFile(file);
      await (await import('../training/backend')).startBackend('wasm');
    },
    load: async (setup) => void (source = localSource(await Runner.load(setup, { registry }))),
    batch: (...args) => source.batch(...args),
    tallies: (...args) => source.tallies(...args),
    gradients: (job) => source.gradients(job),
    train: async (...args) => (await import('../experiments/outcome')).trainToOutcome(...args, registry),
    async trial(setup, origin, number, estimators, withText) {
      const { replayTrial, runTrial } = await import('../experiments/truth/trial');
      const own = {
        runner: await Runner.load(setup, { registry }),
        objective: await loadObjective(setup, 'task', registry),
        ...origin,
      };
      const trial = await runTrial(own, number, estimators);
      if (!withText) return trial;
      const played = (await replayTrial(own, number)).map(({ rollouts }) => rollouts.map(turnsOf));
      const text = trial.turns.map(({ group, rollout, turn }) => {
        const { state, observation, action } = played[group][rollout][turn];
        return { state, observation, action, reward: turnReward(played[group][rollout][turn]) };
      });
      return { ...trial, text };
    },
  };
}
