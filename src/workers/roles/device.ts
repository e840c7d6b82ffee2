/** Times this device on the user's own settings, apart from the run on the page. */
import { quantile } from '../../core/statistics';
import { unlessDeviceLost } from '../../training/backend';
import type { Backend } from '../../training/backendNames';
import { initialCheckpoint } from '../../training/basePolicy';
import { playingNetworks, type Checkpoint } from '../../training/checkpoint';
import type { Config } from '../../training/config/schema';
import { learn } from '../../training/learner/learn';
import { checkFits, trainingSpecs } from '../../training/loop';
import { Runner } from '../../rollouts/runner';
import type { Setup } from '../../rollouts/spec';
import type { Batch } from '../../rollouts/batch';
import { localWorkshop, type Workshop } from '../../training/source';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';

/** In milliseconds. The first time includes compiling. */
export interface Timing {
  first: number;
  later: number;
}

const REPEAT_FOR = 1000;

let config: Config;
let workshop: Workshop;
let checkpoint: Checkpoint;
let batch: Batch;

async function time(work: () => Promise<unknown>): Promise<Timing> {
  const once = async (): Promise<number> => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const first = await once();
  const times: number[] = [];
  for (const end = performance.now() + REPEAT_FOR; performance.now() < end;) times.push(await once());
  return { first, later: quantile(times, 0.5) };
}

/** Playing one batch, on one core. Call this first: the batch is kept for `timeUpdate`. */
export async function timeRollouts(setup: Setup): Promise<Timing> {
  // Imitation would warm tfjs up before its first update is timed.
  config = { ...setup.config, policy: { ...setup.config.policy, imitationSteps: 0 } };
  await startWorkerBackend('wasm');
  workshop = localWorkshop(await Runner.load({ ...setup, config }, { registry }));
  checkpoint = await initialCheckpoint(workshop);
  await checkFits(workshop, checkpoint);
  return time(async () => {
    const specs = trainingSpecs(config, { update: checkpoint.update++ });
    batch = await workshop.source.batch(specs, playingNetworks(checkpoint));
  });
}

/** Advantages and the update. */
export async function timeUpdate(backend: Backend['name']): Promise<Timing> {
  await startWorkerBackend(backend);
  await checkFits(workshop, checkpoint);
  return unlessDeviceLost(() => time(() => learn(batch, checkpoint, config, registry)));
}
