/** Finished work on disk, so that a stopped script resumes. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Memo } from '../../src/experiments/papers/experiment';
import { train, type TrainedRun } from '../../src/training/loop';
import { floatsInBase64 } from '../../src/training/packing';
import { readRunFile, storedRun } from '../../src/training/runFile';

/** Keyed by settings alone: delete this folder after changing the code. */
const CACHE = '.cache/experiments';

export function writeWhole(path: string, text: string): void {
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

async function cachedText(key: unknown, make: () => Promise<string>): Promise<string> {
  const path = `${CACHE}/${createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 24)}.json`;
  mkdirSync(CACHE, { recursive: true });
  if (!existsSync(path)) writeWhole(path, await make());
  return readFileSync(path, 'utf8');
}

export const diskMemo: Memo = {
  value: async (key, make) => JSON.parse(await cachedText(key, async () => JSON.stringify(await make()))),
  // Not packed, as that would round the weights of its samples.
  run: async (config) =>
    (await readRunFile(
      await cachedText(config, async () =>
        JSON.stringify(storedRun(await train({ config })), floatsInBase64),
      ),
    )) as TrainedRun,
};
