/** Rollouts and training on the product's own workers, without the page's drawing. */
import { range } from '../src/core/math';
import { quantile } from '../src/core/statistics';
import { playingNetworks } from '../src/training/checkpoint';
import { presetConfig } from '../src/training/presets';
import { groupSpecs } from '../src/rollouts/spec';
import { isOver } from '../src/training/length';
import { poolSource } from '../src/training/pool';
import type { UpdateMetrics } from '../src/training/run';
import { openWorker } from '../src/workers/open';
import type * as Rollouts from '../src/workers/roles/rollouts';
import { Trainer } from '../src/workers/trainer';
import { targetOf } from './targets';

/** Each pool plays this many turns. The first half of them only warms the JIT. */
const TURNS = 30;
const TURN_MS = 200;

export interface TrainingResult {
  target: string;
  /** Absent when the run ended short of its target. */
  reached?: { update: number; seconds: number };
  /** With one worker, then with two. */
  rolloutsPerSecond: number[];
}

export async function measurePreset(preset: string): Promise<TrainingResult> {
  const config = presetConfig(preset);
  const trainer = new Trainer({ backend: 'wasm', workers: 2 });
  const start = await trainer.run({ config }, (learner) => learner.initial());
  const untrained = await trainer.runAt({ config }, start, (learner) => learner.evaluate());
  trainer.close();
  const target = targetOf(config, untrained);

  // New workers, which the evaluation has not warmed up.
  const timed = new Trainer({ backend: 'wasm', workers: 2 });
  const reached = await timed.run({ config }, async (learner) => {
    const startedAt = performance.now();
    const history: UpdateMetrics[] = [];
    await learner.restore(await learner.initial());
    while (!isOver(config, history.at(-1))) {
      history.push((await learner.advance({ milliseconds: 0 }))[0].metrics);
      if (target.isMet(history))
        return { update: history.length, seconds: (performance.now() - startedAt) / 1000 };
    }
  });
  timed.close();

  const workers = range(2).map(() => openWorker<typeof Rollouts>('rollouts'));
  await Promise.all(workers.map(({ api }) => api.load({ config })));
  const pools = [1, 2].map((size) => poolSource(workers.slice(0, size).map(({ api }) => api)));
  const { groups, rollouts } = config.batch;
  const rates: number[][] = [[], []];
  let batch = 0;
  for (let turn = 0; turn < 2 * TURNS; turn++) {
    const startedAt = performance.now();
    let played = 0;
    for (; performance.now() - startedAt < TURN_MS; played += groups * rollouts)
      await pools[turn % 2].batch(
        groupSpecs(config, `batch ${batch++}`, groups, { split: 'train', rollouts, progress: 0 }),
        playingNetworks(start),
      );
    rates[turn % 2].push((1000 * played) / (performance.now() - startedAt));
  }
  for (const worker of workers) worker.close();
  const rolloutsPerSecond = rates.map((own) => quantile(own.slice(own.length / 2), 0.5));
  return { target: target.label, reached, rolloutsPerSecond };
}
