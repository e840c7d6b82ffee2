import { execFileSync } from 'node:child_process';
import {
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkWritable, loadRun, readText, writeAtomically } from '../../src/cli/files';
import { Keeper } from '../../src/cli/keeper';
import { scratchFolder } from './run';

test('a write goes through a link, keeps the permissions and leaves no draft', () => {
  const folder = scratchFolder();
  const [real, link] = [join(folder, 'real.json'), join(folder, 'link.json')];
  writeFileSync(real, 'old', { mode: 0o600 });
  symlinkSync(real, link);
  writeAtomically(link, 'new');
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['new', 0o600]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder).sort()).toEqual(['link.json', 'real.json']);
});

test('a pipe is written to, and not replaced', async () => {
  const pipe = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  await checkWritable(pipe);
  const reading = readFile(pipe, 'utf8');
  writeAtomically(pipe, 'run');
  expect([await reading, statSync(pipe).isFIFO()]).toEqual(['run', true]);
});

test('a path is refused if it is an input under any name, or cannot be written', async () => {
  const folder = scratchFolder();
  const [input, soft, hard, other] = ['input', 'soft', 'hard', 'other'].map((name) => join(folder, name));
  for (const path of [input, other]) writeFileSync(path, 'text');
  symlinkSync(input, soft);
  linkSync(input, hard);
  for (const path of [`${folder}/./input`, soft, hard])
    await expect(checkWritable(path, [undefined, input])).rejects.toThrow('this command reads that file');
  await expect(checkWritable(other, [input])).resolves.toBeUndefined();
  await expect(checkWritable(`${folder}/new/`)).rejects.toThrow('it is a folder');
  await expect(checkWritable(join(input, 'run.json'))).rejects.toThrow('Cannot write');
  await expect(checkWritable(join(folder, 'x'.repeat(300)))).rejects.toThrow('name too long');
});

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
  const keeper = new Keeper(join(scratchFolder(), 'run.json'), (run) => void written.push(run));
  for (const run of [1, 2, 3]) keeper.keep(run);
  expect(written).toEqual([1]);
  vi.advanceTimersByTime(5000);
  expect(written).toEqual([1, 3]);
  vi.advanceTimersByTime(60_000);
  keeper.keep(4);
  expect(written).toEqual([1, 3, 4]);
});
