/** Owns the tfjs backend, the rollout pool and the weights. The page fetches a checkpoint now and then, to recover from. */
import { assignCredit, creditOf } from '../../algorithms/advantages/credit';
import { OWN } from '../../algorithms/advantages/methods/own';
import type { CreditOptions } from '../../algorithms/advantages/options';
import { tabulate } from '../../algorithms/advantages/table';
import { range } from '../../core/math';
import type { Group, GroupCredit } from '../../core/rollout';
import { onGpu } from '../../policies/tensors/shapes';
import { unlessDeviceLost } from '../../training/backend';
import type { Backend, BackendChoice } from '../../training/backendNames';
import { initialCheckpoint } from '../../training/basePolicy';
import { playingNetworks, type Checkpoint } from '../../training/checkpoint';
import {
  checkFits,
  evaluateCheckpoint,
  trainingSpecs,
  trainStep,
  type Evaluations,
} from '../../training/loop';
import { Runner } from '../../rollouts/runner';
import { poolSource } from '../../training/pool';
import { localSource, type Workshop } from '../../training/source';
import type { Setup } from '../../rollouts/spec';
import type { Progress } from '../../training/run';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';
import { startRolloutWorker, type RolloutWorker } from '../rolloutWorker';

let pool: RolloutWorker[];
let workshop: Workshop;
let current: Checkpoint;

/** With no rollout workers, this one plays too. */
export function start(
  choice: BackendChoice,
  workers: number,
  onWorkerReplaced: () => void,
): Promise<Backend> {
  pool = range(workers).map(() => startRolloutWorker(() => void onWorkerReplaced()));
  return startWorkerBackend(choice);
}

/** A policy that plays on tfjs does so here if this is the GPU, and the pool stands idle. */
export async function load(setup: Setup): Promise<void> {
  const members = registry.policies[setup.config.policy.kind].playsOnBackend && onGpu() ? [] : pool;
  const [runner] = await Promise.all([
    Runner.load(setup, { registry }),
    ...members.map((worker) => worker.load(setup)),
  ]);
  workshop = { runner, source: members.length > 0 ? poolSource(members, registry) : localSource(runner) };
}

export function initial(): Promise<Checkpoint> {
  return unlessDeviceLost(() => initialCheckpoint(workshop));
}

/** The calls below work on this checkpoint, and `step` moves it on. */
export function restore(checkpoint: Checkpoint): void {
  current = checkpoint;
}

export function checkpoint(): Checkpoint {
  return current;
}

/** Resolves to the most groups that an update has room for. */
export function checkSize(): Promise<number> {
  return unlessDeviceLost(() => checkFits(workshop, current));
}

export interface Preview {
  group: Group;
  /** Absent for an estimator that needs more than the group's rewards. */
  scored?: { credit: GroupCredit; options: CreditOptions };
}

/** The first group that the next update will play, scored apart from its batch. */
export function preview(): Promise<Preview> {
  const { config } = workshop.runner;
  const [spec] = trainingSpecs(config, current);
  const options = { ...config.credit, whiten: false, reweight: false };
  return unlessDeviceLost(async () => {
    const group = await workshop.source.replay(spec, playingNetworks(current));
    if (options.estimator === OWN || registry.estimators[options.estimator].needs.length > 0)
      return { group };
    return {
      group,
      scored: { credit: creditOf(group, 0, await assignCredit(tabulate([group]), options)), options },
    };
  });
}

export async function step(withSample: boolean): Promise<Omit<Progress, 'checkpoint'>> {
  const { checkpoint, ...report } = await unlessDeviceLost(() => trainStep(workshop, current, withSample));
  current = checkpoint;
  return report;
}

export function evaluate(): Promise<Evaluations> {
  return unlessDeviceLost(() => evaluateCheckpoint(workshop, current));
}
