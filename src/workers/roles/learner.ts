/** Owns the tfjs backend, the rollout pool and the weights. The page fetches a checkpoint now and then, to recover from. */
import { assignCredit, creditOf } from '../../algorithms/advantages/credit';
import { OWN } from '../../algorithms/advantages/methods/own';
import type { CreditOptions } from '../../algorithms/advantages/options';
import { tabulate } from '../../algorithms/advantages/table';
import { range } from '../../core/math';
import type { Group, GroupCredit } from '../../core/rollout';
import { onGpu } from '../../policies/tensors/shapes';
import { unlessDeviceLost } from '../../training/backend';
import type { Backend } from '../../training/backendNames';
import { initialCheckpoint } from '../../training/basePolicy';
import type { Checkpoint, Position } from '../../training/checkpoint';
import { endsTenth, isOver } from '../../training/length';
import { updates } from '../../training/loop';
import type { Evaluations } from '../../training/players/contract';
import { LocalPolicy } from '../../training/players/local';
import { trainingSpecs } from '../../training/specs';
import { DeviceLost, isError } from '../../core/errors';
import { Runner } from '../../rollouts/runner';
import { poolSource } from '../../training/pool';
import { localSource, type RolloutSource } from '../../training/source';
import type { Setup } from '../../rollouts/spec';
import type { Progress } from '../../training/run';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';
import { startRolloutWorker, type RolloutWorker } from '../rolloutWorker';

let pool: RolloutWorker[];
let runner: Runner;
let source: RolloutSource;
let current: Checkpoint;

const policy = (): LocalPolicy => new LocalPolicy(runner, current, source);

/** With no rollout workers, this one plays too. */
export function start(
  choice: Backend['name'],
  workers: number,
  onWorkerReplaced: () => void,
  mayFallBack = false,
): Promise<Backend> {
  pool = range(workers).map(() => startRolloutWorker(() => void onWorkerReplaced()));
  return startWorkerBackend(choice).catch(async (error: unknown) => {
    if (!mayFallBack || choice === 'wasm') throw error;
    return { ...(await startWorkerBackend('wasm')), reason: 'WebGPU failed to start.' };
  });
}

/** A policy that plays on tfjs does so here if this is the GPU, and the pool stands idle. */
export async function load(setup: Setup): Promise<void> {
  const members = registry.policies[setup.config.policy.kind].playsOnBackend && onGpu() ? [] : pool;
  [runner] = await Promise.all([
    Runner.load(setup, { registry }),
    ...members.map((worker) => worker.load(setup)),
  ]);
  source = members.length > 0 ? poolSource(members, registry) : localSource(runner);
}

export function initial(): Promise<Checkpoint> {
  return unlessDeviceLost(() => initialCheckpoint(runner, source));
}

/** The calls below work on this checkpoint, and `advance` moves it on. */
export function restore(checkpoint: Checkpoint): void {
  current = checkpoint;
}

/** Resolves to the most groups that an update has room for. */
export function checkSize(): Promise<number> {
  return policy().checkSize();
}

export interface Preview {
  group: Group;
  /** Absent for an estimator that needs more than the group's rewards. */
  scored?: { credit: GroupCredit; options: CreditOptions };
}

/** The first group that the next update will play, scored apart from its batch. */
export function preview(): Promise<Preview> {
  const { config } = runner;
  const [spec] = trainingSpecs(config, current);
  const options = { ...config.credit, whiten: false, reweight: false };
  return unlessDeviceLost(async () => {
    const group = (await policy().play([spec], [spec.id])).shown[0]!;
    if (options.estimator === OWN || registry.estimators[options.estimator].needs.length > 0)
      return { group };
    return {
      group,
      scored: { credit: creditOf(group, 0, await assignCredit(tabulate([group]), options)), options },
    };
  });
}

/** A stretch of training, after which the page draws. */
export interface Stretch {
  /** It ends with the update that begins after so long, or with this update, whichever is first. */
  milliseconds: number;
  until?: number;
  /** Of its last update, or of each tenth of the run. */
  samples?: 'last' | 'tenths';
}

/** If an update fails after others went well, those are returned, and the next call meets the failure. */
export async function advance({ milliseconds, until, samples }: Stretch): Promise<Progress[]> {
  const due = performance.now() + milliseconds;
  const done: Progress[] = [];
  let isLast = false;
  const wantsSample = (at: Position): boolean => {
    const next = { update: at.update + 1, decisions: at.decisions * (1 + 1 / Math.max(1, at.update)) };
    isLast = performance.now() >= due || next.update === until || isOver(runner.config, next);
    return samples === 'last' ? isLast : samples === 'tenths' && endsTenth(runner.config, at);
  };
  try {
    for await (const progress of updates(policy(), current, wantsSample)) {
      current = progress.checkpoint;
      done.push(progress);
      if (isLast) break;
    }
  } catch (error) {
    if (done.length === 0 || isError(error, DeviceLost)) throw error;
  }
  // All share the last checkpoint, so that it crosses to the page only once.
  return done.map((progress) => ({ ...progress, checkpoint: current }));
}

export function evaluate(): Promise<Evaluations> {
  return policy().evaluate();
}
