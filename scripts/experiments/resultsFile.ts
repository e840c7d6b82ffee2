import { readFileSync } from 'node:fs';
import type { Results } from '../../src/experiments/results/results';
import { writeWhole } from './cache';

const PATH = 'src/experiments/results/results.data.json';

export const readResults = (): Results => JSON.parse(readFileSync(PATH, 'utf8'));

/** One line for each series, so that a change reads well as a diff. */
export function writeResults(results: Results): void {
  const sorted = Object.entries(results).sort(([one], [other]) => (one < other ? -1 : 1));
  const text = JSON.stringify(Object.fromEntries(sorted), null, 1);
  writeWhole(PATH, `${text.replace(/\[[^\]]*\]/g, (series) => series.replace(/\s/g, ''))}\n`);
}
