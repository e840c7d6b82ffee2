/** Records the lecture's runs: `npm run record -- [PRESET...]`. It keeps those that are there, and removes any that no step uses. */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { firstContrast, writeRecording } from '../../src/experiments/recording';
import { startBackend } from '../../src/training/backend';
import type { Config } from '../../src/training/config/schema';
import { train, updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import type { Run } from '../../src/training/run';
import { lectureRuns, RECORDINGS } from './lecture';

/** The group that training keeps of its first update may be flat, and then has no credit to show. */
async function trainToShow(config: Config): Promise<Run> {
  const run = await train({ config }, { withSamples: true });
  const first = await updates(await LocalPolicy.open({ config }), undefined, () => 'all').next();
  return { ...run, samples: [firstContrast(first.value.samples)!, ...run.samples.slice(1)] };
}

const presets = process.argv.slice(2);
const wanted = lectureRuns();

await startBackend('wasm');
mkdirSync(RECORDINGS, { recursive: true });
for (const [name, config] of wanted) {
  const path = `${RECORDINGS}/${name}`;
  if (existsSync(path) || (presets.length > 0 && !presets.includes(config.preset))) continue;
  const start = process.cpuUsage();
  const run = await (config.seed === 1 ? trainToShow(config) : train({ config }));
  writeFileSync(path, new Uint8Array(await writeRecording(run)));
  console.log(
    `${name}: reward ${run.after!.reward}, ${Math.round(process.cpuUsage(start).user / 1e6)} s of CPU`,
  );
}
if (presets.length === 0)
  for (const name of readdirSync(RECORDINGS)) if (!wanted.has(name)) rmSync(`${RECORDINGS}/${name}`);
