/** What the scripts behind the docs' tables share. Finished runs are cached, so a stopped script resumes. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { formatInterval, interval } from '../../src/core/statistics';
import { startBackend } from '../../src/training/backend';
import type { Changes } from '../../src/training/config/edit';
import { train, type TrainedRun } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { readRunFile, writeRunFile } from '../../src/training/runFile';

export const SEEDS = [1, 2, 3, 4, 5];

/** Keyed by config alone: delete this folder after changing the code. */
const CACHE = '.cache/experiments';

await startBackend('wasm');
mkdirSync(CACHE, { recursive: true });

export async function trainCached(preset: string, changes: Changes): Promise<TrainedRun> {
  const config = presetConfig(preset, changes);
  const path = `${CACHE}/${createHash('sha256').update(JSON.stringify(config)).digest('hex').slice(0, 24)}.json`;
  if (!existsSync(path)) {
    console.error(preset, JSON.stringify(changes));
    writeFileSync(`${path}.part`, writeRunFile(await train({ config })));
    renameSync(`${path}.part`, path);
  }
  return readRunFile(readFileSync(path, 'utf8')) as TrainedRun;
}

export async function trainSeeds(preset: string, changes: Changes = {}): Promise<TrainedRun[]> {
  const runs: TrainedRun[] = [];
  for (const seed of SEEDS) runs.push(await trainCached(preset, { ...changes, seed }));
  return runs;
}

/** "mean ± half the 95% interval" */
export function cell(values: number[], digits = 2): string {
  return formatInterval(interval(values), digits);
}

export function printTable(title: string, header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`### ${title}\n\n${lines.join('\n')}\n`);
}
