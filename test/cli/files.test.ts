import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadRun, readText } from '../../src/cli/files';
import { Keeper } from '../../src/cli/keeper';
import { presetConfig } from '../../src/training/presets';
import { scratchFolder } from './run';

test('a file that is not UTF-8 is refused by name', async () => {
  const path = join(scratchFolder(), 'latin.json');
  writeFileSync(path, Buffer.from('"café"', 'latin1'));
  for (const read of [readText, loadRun])
    await expect(read(path)).rejects.toThrow(`${path}. It is not UTF-8`);
});

test('a keeper saves the first run at once, and the latest within five seconds', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const written = [];
  const keeper = new Keeper({ write: (text) => written.push(JSON.parse(text).config.seed) }, JSON.stringify);
  const runOf = (seed) => ({ config: presetConfig('cod-lake', { seed }), history: [], samples: [] });
  for (const seed of [1, 2, 3]) keeper.keep(runOf(seed));
  expect(written).toEqual([1]);
  vi.advanceTimersByTime(5000);
  expect(written).toEqual([1, 3]);
  vi.advanceTimersByTime(60_000);
  keeper.keep(runOf(4));
  expect(written).toEqual([1, 3, 4]);
});
