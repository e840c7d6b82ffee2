import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inspectCommand } from '../../src/cli/commands/inspect';
import { trainCommand } from '../../src/cli/commands/train';
import { truthCommand } from '../../src/cli/commands/truth';
import { openOutput } from '../../src/cli/writer';
import { BUILT_IN } from '../../src/training/registry';
import { lines } from '../logs/logFiles';
import { printedBy, scratchFolder } from './run';

const LOG = lines([1, 0].map((reward) => ({ group: 'g', prompt: 'q', completion: 'a', reward })));
const textOf = (path) => fs.readFileSync(path, 'utf8');
const modeOf = (path) => fs.statSync(path).mode & 0o777;
const inspect = (...args) => printedBy(inspectCommand(BUILT_IN), args);

function pathsOf(...names) {
  const folder = scratchFolder();
  return [...names.map((name) => join(folder, name)), folder];
}

async function write(path, rules = {}) {
  using out = await openOutput(path, rules);
  out.write('new');
}

test('a forced write goes through a link, keeps the permissions and leaves nothing behind', async () => {
  const [real, link, folder] = pathsOf('real.json', 'link.json');
  fs.writeFileSync(real, 'old', { mode: 0o600 });
  fs.symlinkSync(real, link);
  await expect(write(link)).rejects.toThrow('add --force');
  expect(textOf(real)).toBe('old');
  await write(link, { force: true });
  expect([textOf(real), modeOf(real), fs.lstatSync(link).isSymbolicLink()]).toEqual(['new', 0o600, true]);
  expect(fs.readdirSync(folder).sort()).toEqual(['link.json', 'real.json']);
});

test('a pipe is written to, and not replaced', async () => {
  const [pipe] = pathsOf('pipe');
  execFileSync('mkfifo', [pipe]);
  const reader = fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  await write(pipe);
  expect([textOf(reader), fs.statSync(pipe).isFIFO()]).toEqual(['new', true]);
});

test('a path is refused if it is an input under any name, or cannot be written', async () => {
  const [input, soft, hard, folder] = pathsOf('input', 'soft', 'hard');
  fs.writeFileSync(input, 'text');
  fs.symlinkSync(input, soft);
  fs.linkSync(input, hard);
  for (const path of [`${folder}/./input`, soft, hard])
    await expect(write(path, { inputs: [undefined, input], force: true })).rejects.toThrow('reads that file');
  await expect(write(`${folder}/new/`)).rejects.toThrow('it is a folder');
  await expect(write(join(input, 'run.json'))).rejects.toThrow('Cannot write');
  await expect(write(join(folder, 'x'.repeat(300)))).rejects.toThrow('name too long');
});

test.each([
  [0o644, 0o755, 0o644],
  [0o640, 0o755, 0o640],
  [0o400, 0o755, 0o600],
  [0o644, 0o700, 0o600],
])('an output is no more open than an input of mode %d in a folder of mode %d', async (file, folder, due) => {
  const umask = process.umask(0o022);
  onTestFinished(() => void process.umask(umask));
  const [logs, input, out] = pathsOf('logs', 'logs/log', 'out');
  fs.mkdirSync(logs, folder);
  fs.writeFileSync(input, 'text', { mode: file });
  await write(out, { inputs: [input] });
  expect(modeOf(out)).toBe(due);
});

test('a living holder keeps a path, under any name, and a dead one does not', async () => {
  const [path, link, lock] = pathsOf('run.json', 'link.json', '.run.json.credit-lab-lock');
  fs.symlinkSync(path, link);
  {
    using first = await openOutput(path, {});
    await expect(write(link, { force: true })).rejects.toThrow('another command is writing it');
    first.write('first');
  }
  // The second id is in use, but its holder gives no sign of life.
  for (const pid of [spawnSync('true').pid, process.pid]) {
    fs.writeFileSync(lock, `${pid} ${hostname()} x`);
    await write(path, { force: true });
    expect([textOf(path), fs.existsSync(lock)]).toEqual(['new', false]);
  }
});

test('inspect replaces only its own report, and keeps the mode of the log', async () => {
  const [logs, a, b, page, table, link] = pathsOf(
    'logs',
    'logs/a.jsonl',
    'logs/b.jsonl',
    'r.html',
    't.parquet',
    'l.html',
  );
  fs.mkdirSync(logs);
  for (const path of [a, b]) fs.writeFileSync(path, LOG, { mode: 0o600 });
  fs.symlinkSync(a, link);
  await expect(inspect('--force', '--report', a, b)).rejects.toThrow('named like a log');
  await expect(inspect(logs, '--force', '--report', link)).rejects.toThrow('reads that file');
  await expect(inspect(b, '--report', link)).rejects.toThrow('exists already');
  expect(textOf(a)).toBe(LOG);

  await inspect(a, '--report', page, '--out', table);
  expect([modeOf(page), modeOf(table)]).toEqual([0o600, 0o600]);
  await inspect(b, '--report', page);
  expect(textOf(page)).toContain('<h1>b.jsonl</h1>');
  await expect(inspect(b, '--out', table)).rejects.toThrow('exists already');
});

test('a table that is written beside its log is neither counted with it nor replaced', async () => {
  const [log, table, folder] = pathsOf('log.jsonl', 'turns.parquet');
  fs.writeFileSync(log, LOG);
  await inspect(folder, '--out', table);
  expect(await inspect(folder)).toMatch(/ 2 rollouts in 1 group.*passed over.*turns.parquet/s);
  await expect(inspect(folder, '--out', table, '--force')).rejects.toThrow('reads that file');
});

test('a check of no rollouts fails', async () => {
  const [log] = pathsOf('log.jsonl');
  fs.writeFileSync(log, LOG);
  await expect(inspect(log, '--filter', 'tool:nosuch', '--fail-on', 'problem')).rejects.toThrow(
    'no rollout matches tool:nosuch',
  );
});

test('train and truth leave another run alone', async () => {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  const [other] = pathsOf('other.json');
  const released = 'test/fixtures/v1/run.json';
  fs.copyFileSync(released, other);
  for (const [command, ...args] of [
    [trainCommand, 'cod-lake'],
    [trainCommand, '--resume', released],
    [truthCommand, 'probe-chores'],
  ])
    await expect(printedBy(command(BUILT_IN), [...args, '--out', other])).rejects.toThrow('exists already');
  await expect(printedBy(truthCommand(BUILT_IN), [other, '--out', other, '--force'])).rejects.toThrow(
    'reads that',
  );
  expect(textOf(other)).toBe(textOf(released));
});
