/** Owns the tfjs backend and the rollout pool. A run's state comes with each call, so this worker can be replaced. */
import { range } from '../../core/math';
import type { Group } from '../../core/rollout';
import { unlessDeviceLost } from '../../training/backend';
import type { Backend, BackendChoice } from '../../training/backendNames';
import { initialCheckpoint } from '../../training/basePolicy';
import { playingNetworks, type Checkpoint } from '../../training/checkpoint';
import type { Config } from '../../training/config/schema';
import {
  checkFits,
  evaluateCheckpoint,
  trainingSpecs,
  trainStep,
  type Evaluations,
} from '../../training/loop';
import { Arena, type Setup } from '../../training/rollouts/arena';
import { poolSource } from '../../training/rollouts/pool';
import { localSource, type RolloutSource } from '../../training/rollouts/source';
import type { Progress } from '../../training/run';
import { startWorkerBackend } from '../backend';
import { startRolloutWorker, type RolloutWorker } from '../rolloutWorker';

let pool: RolloutWorker[];
let source: RolloutSource;
let config: Config;

/** With no rollout workers, this one plays too. */
export function start(
  choice: BackendChoice,
  workers: number,
  onWorkerReplaced: () => void,
): Promise<Backend> {
  pool = range(workers).map(() => startRolloutWorker(() => void onWorkerReplaced()));
  return startWorkerBackend(choice);
}

export async function load(setup: Setup): Promise<void> {
  await Promise.all(pool.map((worker) => worker.load(setup)));
  source = pool.length > 0 ? poolSource(pool) : localSource(await Arena.load(setup));
  config = setup.config;
}

export function initial(): Promise<Checkpoint> {
  return unlessDeviceLost(() => initialCheckpoint(config, source));
}

export function checkSize(checkpoint: Checkpoint): Promise<void> {
  return checkFits(config, checkpoint, source);
}

/** The first group that the next update will play. */
export function preview(checkpoint: Checkpoint): Promise<Group> {
  return source.replay(trainingSpecs(config, checkpoint)[0], playingNetworks(checkpoint));
}

export function step(checkpoint: Checkpoint, withSample: boolean): Promise<Progress> {
  return unlessDeviceLost(() => trainStep(config, checkpoint, source, withSample));
}

export function evaluate(checkpoint: Checkpoint): Promise<Evaluations> {
  return evaluateCheckpoint(config, checkpoint, source);
}
