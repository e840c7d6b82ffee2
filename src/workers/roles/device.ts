/** Times this device on the user's own settings, apart from the run on the page. */
import { quantile } from '../../core/statistics';
import { unlessDeviceLost } from '../../training/backend';
import type { Backend } from '../../training/backendNames';
import { startCredit } from '../../algorithms/advantages/credit';
import { LocalPolicy } from '../../training/players/local';
import { trainingSpecs } from '../../training/specs';
import type { Setup } from '../../rollouts/spec';
import type { Batch } from '../../rollouts/batch';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';

/** In milliseconds. The first time includes compiling. */
export interface Timing {
  first: number;
  later: number;
}

const REPEAT_FOR = 1000;

let policy: LocalPolicy;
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
  const config = { ...setup.config, policy: { ...setup.config.policy, imitationSteps: 0 } };
  await startWorkerBackend('wasm');
  policy = await LocalPolicy.open({ config, dataset: setup.dataset }, { registry });
  let update = 0;
  return time(async () => (batch = await policy.play(trainingSpecs(config, { update: update++ }))));
}

/** Advantages and the update. */
export async function timeUpdate(backend: Backend['name']): Promise<Timing> {
  await startWorkerBackend(backend);
  await policy.checkSize();
  const { runner } = policy;
  const update = async (): Promise<unknown> =>
    new LocalPolicy(runner, policy.save()).learn(
      batch,
      await startCredit(batch.turns, runner.config.credit, registry.estimators),
    );
  return unlessDeviceLost(() => time(update));
}
