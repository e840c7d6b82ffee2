/** Measures experiments into the results file: `npm run experiments -- [NAME...]`. It resumes if it is stopped. */
import { EXPERIMENTS } from '../../src/experiments/papers';
import { SEEDS, stored, type Results } from '../../src/experiments/results/results';
import { startBackend } from '../../src/training/backend';
import { diskMemo } from './cache';
import { readResults, writeResults } from './resultsFile';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(EXPERIMENTS);
const unknown = names.find((name) => !Object.hasOwn(EXPERIMENTS, name));
if (unknown) {
  console.error(`There is no experiment "${unknown}". Try ${Object.keys(EXPERIMENTS).join(', ')}.`);
  process.exit(2);
}

await startBackend('wasm');
for (const name of names) {
  const arms: Results[string] = {};
  for (const [title, arm] of Object.entries(EXPERIMENTS[name])) {
    const start = process.cpuUsage();
    arms[title] = {};
    for (const seed of SEEDS)
      for (const [measure, value] of Object.entries(await arm(seed, diskMemo)))
        (arms[title][measure] ??= []).push(stored(value));
    console.log(`${name}: ${title}, ${Math.round(process.cpuUsage(start).user / 1e6)} s of CPU`);
  }
  writeResults({ ...readResults(), [name]: arms });
}
