/** Something to inspect with no file at hand. It is trained on the spot, so it cannot go out of date. */
import { START } from '../training/length';
import { updates } from '../training/loop';
import { LocalPolicy } from '../training/players/local';
import { presetConfig } from '../training/presets';
import type { Run, Sample } from '../training/run';

const KEEP_EVERY = 5;

/** Two tasks and a note between them: enough for estimators to disagree, and narrow enough for two maps to fit. */
const CHANGES = {
  updates: 31,
  'sequence.tasks': 2,
  'batch.groups': 8,
  'batch.rollouts': 6,
  'credit.reweight': false,
};

export async function sampleRun(onProgress?: (share: number) => void): Promise<Run> {
  const config = presetConfig('cod-lake', CHANGES);
  const policy = await LocalPolicy.open({ config });
  const samples: Sample[] = [];
  for await (const progress of updates(policy, START, ({ update }) => update % KEEP_EVERY === 0 && 'all')) {
    samples.push(...progress.samples);
    onProgress?.(progress.metrics.update / config.updates);
  }
  return { config, history: [], samples };
}
