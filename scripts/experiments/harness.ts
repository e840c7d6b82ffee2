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

async function cachedText(key: unknown, label: string, make: () => Promise<string>): Promise<string> {
  const path = `${CACHE}/${createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 24)}.json`;
  if (!existsSync(path)) {
    console.error(label);
    writeFileSync(`${path}.${process.pid}`, await make());
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path, 'utf8');
}

/** For any result that is plain JSON. The key must hold all that it depends on. */
export async function cached<Result>(key: unknown[], make: () => Promise<Result>): Promise<Result> {
  return JSON.parse(
    await cachedText(key, JSON.stringify(key).slice(0, 150), async () => JSON.stringify(await make())),
  );
}

export async function trainCached(preset: string, changes: Changes): Promise<TrainedRun> {
  const config = presetConfig(preset, changes);
  const make = async (): Promise<string> => writeRunFile(await train({ config }));
  return readRunFile(await cachedText(config, `${preset} ${JSON.stringify(changes)}`, make)) as TrainedRun;
}

export async function overSeeds<Result>(measure: (seed: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const seed of SEEDS) results.push(await measure(seed));
  return results;
}

export function trainSeeds(preset: string, changes: Changes = {}): Promise<TrainedRun[]> {
  return overSeeds((seed) => trainCached(preset, { ...changes, seed }));
}

/** "mean ± half the 95% interval" */
export function cell(values: number[], digits = 2): string {
  return formatInterval(interval(values), digits);
}

export function printTable(title: string, header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`### ${title}\n\n${lines.join('\n')}\n`);
}

/** The same for the paired difference of two lists. */
export function difference(one: number[], other: number[], digits = 2): string {
  return cell(
    one.map((value, index) => value - other[index]),
    digits,
  );
}
