/** No way in which `train` or `rollout` ends loses work, or a file that was there. */
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rolloutCommand } from '../../src/cli/commands/rollout';
import { trainCommand } from '../../src/cli/commands/train';
import { turnsOf } from '../../src/core/rollout';
import { rolloutsOf } from '../../src/training/players/llmRun';
import { presetConfig } from '../../src/training/presets';
import { BUILT_IN } from '../../src/training/registry';
import { readRunFile } from '../../src/training/runFile';
import { failure, startServer } from '../llm/scriptedServer';
import { winner } from '../llm/winner';
import { COMMAND, printedBy, scratchFolder, startCreditLab } from './run';

const RELEASED = 'test/fixtures/v1/run.json';
const SMALL = [
  '--set',
  'batch.groups=2',
  '--set',
  'policy.imitationSteps=0',
  '--set',
  'evaluation.rollouts=20',
];
const runIn = (path) => readRunFile(readFileSync(path, 'utf8'));
const train = (...args) => printedBy(trainCommand(BUILT_IN), args);

function warnings() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.flat().join('\n');
}

async function modelOn(script) {
  const server = await startServer(script);
  onTestFinished(() => server.close());
  return { server, who: ['--provider', 'vllm', '--model', 'm', '--base-url', server.url, '--retries', '0'] };
}

test('a write that fails leaves the checkpoint whole', () => {
  const path = join(scratchFolder(), 'run.json');
  copyFileSync(RELEASED, path);
  const args = [COMMAND, 'train', '--resume', path, '--updates', '3', '--out', path];
  const { status, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, ...args],
    { encoding: 'utf8' },
  );
  expect(stderr).toContain(`error: Cannot write ${path}: file too large.`);
  expect(status).toBe(1);
  expect(readFileSync(path, 'utf8')).toBe(readFileSync(RELEASED, 'utf8'));
  expect(readdirSync(dirname(path))).toEqual(['run.json']);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  'train saves as it goes, and its last update on %s',
  async (signal) => {
    const path = join(scratchFolder(), 'run.json');
    const { child, ended } = startCreditLab(
      'train',
      'cod-lake',
      ...SMALL,
      '--updates',
      '100000',
      '--out',
      path,
    );
    await vi.waitUntil(() => existsSync(path), 100_000);
    const earlier = (await runIn(path)).checkpoint.update;
    await expect(train('cod-lake', '--out', path, '--force')).rejects.toThrow(
      `writing it (process ${child.pid} `,
    );
    child.kill(signal);
    const { stderr, ...ending } = await ended;
    const { checkpoint, history } = await runIn(path);
    expect(ending.signal).toBe(signal);
    expect(stderr).toContain(
      `Update ${checkpoint.update} is saved. To go on: credit-lab train --resume ${path}`,
    );
    expect(readdirSync(dirname(path))).toEqual(['run.json']);
    expect(history.at(-1).update).toBe(checkpoint.update);
    expect(checkpoint.update).toBeGreaterThanOrEqual(earlier);
  },
);

test('rollout saves its turns within a batch, and all that it spent when the terminal closes', async () => {
  const path = join(scratchFolder(), 'run.json');
  const { server, who } = await modelOn((_, index) =>
    index < 2 ? '<interact>A(1, 0, 1)</interact>' : { socket: 'hang' },
  );
  const { child, ended } = startCreditLab(
    'rollout',
    't3-circuits',
    ...who,
    '--concurrency',
    '1',
    '--set',
    'truncation.rule=none',
    '--out',
    path,
  );
  await vi.waitUntil(
    async () =>
      server.chats.length === 3 &&
      existsSync(path) &&
      rolloutsOf(await runIn(path)).flatMap(turnsOf).length === 2,
    100_000,
  );
  child.stderr.destroy();
  child.stdout.destroy();
  child.kill('SIGHUP');
  await ended;
  expect((await runIn(path)).spending.unconfirmedTokens).toBeGreaterThan(2000);
  expect(rolloutsOf(await runIn(path)).flatMap(turnsOf)).toHaveLength(2);
});

test('a run without a reply neither replaces a file nor stands in the way of the next try', async () => {
  warnings();
  const [old, fresh] = ['old.json', 'fresh.json'].map((name) => join(scratchFolder(), name));
  writeFileSync(old, 'an earlier run');
  const size = { updates: 1, 'batch.groups': 1, 'batch.rollouts': 2 };
  const { server, who } = await modelOn(() => failure(401, 'Wrong key'));
  const sets = Object.entries(size).flatMap((pair) => ['--set', pair.join('=')]);
  const rollout = (...args) => printedBy(rolloutCommand(), ['cod-lake', ...sets, ...who, '--out', ...args]);

  await expect(rollout(old)).rejects.toThrow('exists already');
  expect(server.chats).toEqual([]);
  await expect(rollout(old, '--force')).rejects.toThrow(`${old} is left as it was`);
  expect(readFileSync(old, 'utf8')).toBe('an earlier run');
  await expect(rollout(fresh)).rejects.toThrow('Wrong key');
  server.script = await winner(presetConfig('cod-lake', size));
  await expect(rollout(fresh, '--max-requests', '2')).rejects.toThrow(`--resume ${fresh}`);
  await expect(rollout(fresh)).rejects.toThrow('exists already');
});

test("a server's escape sequences do not reach the terminal", async () => {
  const { who } = await modelOn(() => failure(500, 'Down\x1b[2J'));
  const { stdout, stderr } = await startCreditLab('rollout', 'cod-lake', ...who, '--retries', '1').ended;
  expect(stderr).toMatch(/retrying.*Down\\u001b\[2J.*error: .*Down\\u001b\[2J/s);
  expect(stdout + stderr).not.toContain('\x1b');
});

test('--out is refused where it would replace an input', async () => {
  const path = join(scratchFolder(), 'input.json');
  const { who } = await modelOn(() => 'Hm.');
  const corpus = join(dirname(path), 'corpus.jsonl');
  writeFileSync(corpus, '{"title": "Nile", "text": "A river."}');
  for (const [content, command, args] of [
    [
      { query: 'Which river?', docs: ['Nile'] },
      trainCommand(BUILT_IN),
      ['spader-search', '--corpus', corpus, '--questions'],
    ],
    [{ surface: 'Dark.', bottom: 'A fuse.' }, rolloutCommand(), ['t3-puzzles', ...who, '--stories']],
    [{ solve: '{rules}' }, rolloutCommand(), ['cod-lake', ...who, '--prompts']],
  ]) {
    writeFileSync(path, JSON.stringify(content));
    await expect(printedBy(command, [...args, path, '--out', path])).rejects.toThrow('reads that file');
    expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(content);
  }
});

test('an extended SPADER run keeps its cost schedule, and equals an unbroken run of its config', async () => {
  const said = warnings();
  const [short, straight] = ['short.json', 'straight.json'].map((name) => join(scratchFolder(), name));
  await train('spader-search', ...SMALL, '--updates', '4', '--set', 'lake.level=hard', '--out', short);
  expect(said()).toContain('warning: lake.level has no effect, as the environment is search.');
  await expect(train('--resume', short, '--updates', '3')).rejects.toThrow('has done 4 updates');

  await train('--resume', short, '--updates', '8', '--out', short);
  // A quarter of 4 updates is an eighth of 8.
  expect(said()).toContain('rewards.costWarmup becomes 0.125');
  await train(
    'spader-search',
    ...SMALL,
    '--updates',
    '8',
    '--set',
    'lake.level=hard',
    '--set',
    'rewards.costWarmup=0.125',
    '--out',
    straight,
  );
  expect(await runIn(short)).toEqual(await runIn(straight));
});
