/** Something to inspect with no file at hand. It is trained on the spot, so it cannot go out of date. */
import { initialCheckpoint } from '../training/basePolicy';
import { playingNetworks } from '../training/checkpoint';
import { trainingSpecs, trainStep } from '../training/loop';
import { presetConfig } from '../training/presets';
import { Runner } from '../rollouts/runner';
import { localWorkshop } from '../training/source';
import type { Run, Sample } from '../training/run';
import { creditGroups } from '../logs/inspect/credit';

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
  const workshop = localWorkshop(await Runner.load({ config }));
  let checkpoint = await initialCheckpoint(workshop);
  const samples: Sample[] = [];
  while (checkpoint.update < config.updates) {
    const networks = playingNetworks(checkpoint);
    for (const spec of checkpoint.update % KEEP_EVERY === 0 ? trainingSpecs(config, checkpoint) : []) {
      const group = await workshop.source.replay(spec, networks);
      const [credit] = await creditGroups([group], config.credit);
      samples.push({ update: checkpoint.update + 1, group, credit, origin: { spec, networks } });
    }
    ({ checkpoint } = await trainStep(workshop, checkpoint, false));
    onProgress?.(checkpoint.update / config.updates);
  }
  return { config, history: [], samples };
}
