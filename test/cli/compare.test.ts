import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { creditLab } from './run';

const folder = mkdtempSync(join(tmpdir(), 'compare-'));
const SMALL = ['--set', 'chores.horizon=6', '--set', 'updates=20', '--set', 'evaluation.rollouts=20'];
const compare = (...more) =>
  creditLab(
    'compare',
    'probe-chores',
    '--vary',
    'credit.estimator=true-credit,grpo',
    '--json',
    ...SMALL,
    ...more,
  );

test('compare keeps the order given, goes on from its file, and gives the same on any number of cores', async () => {
  const out = join(folder, 'comparison.json');
  await compare('--seeds', '1', '--out', out, '--workers', '1');
  const [resumed, straight] = [
    await compare('--seeds', '2', '--out', out, '--workers', '1'),
    await compare('--seeds', '2', '--workers', '2'),
  ];
  expect(resumed.stderr.match(/seed \d/g)).toEqual(['seed 2', 'seed 2']);
  const { variants } = JSON.parse(resumed.stdout);
  expect(variants).toEqual(JSON.parse(straight.stdout).variants);
  expect(variants.map(({ label, runs }) => [label, runs.map(({ seed }) => seed)])).toEqual([
    ['true-credit', [1, 2]],
    ['grpo', [1, 2]],
  ]);
  for (const { after, rolloutsToTarget } of variants[0].runs) {
    expect(after.reward).toBeGreaterThan(0.7);
    expect(rolloutsToTarget % 16).toBe(0);
  }
});

test('--tune chooses a learning rate on other seeds', async () => {
  const { stdout, stderr } = await compare(
    '--seeds',
    '1',
    '--tune',
    '--workers',
    '1',
    '--set',
    'optimiser.learningRate=0.01',
  );
  expect(JSON.parse(stdout).variants.map(({ learningRate }) => learningRate)).toEqual([0.03, 0.03]);
  expect(new Set(stderr.match(/ at [\d.]+, seed \d+/g).map((line) => line.split(' ').at(-1)))).toEqual(
    new Set(['1001', '1002']),
  );
});

test('--out leaves a file of another kind alone', async () => {
  const out = join(folder, 'mine.json');
  writeFileSync(out, '{"precious":1}');
  expect((await compare('--out', out)).stderr).toMatch(/exists already/);
  expect(readFileSync(out, 'utf8')).toBe('{"precious":1}');
});

test('truth ranks the oracle first, and writes every turn with its true credit', async () => {
  const out = join(folder, 'turns.jsonl');
  const { stdout } = await creditLab(
    'truth',
    'probe-chores',
    '--estimator',
    'grpo',
    '--batches',
    '3',
    '--out',
    out,
    '--json',
    '--workers',
    '1',
    ...SMALL,
  );
  expect(JSON.parse(stdout).rows.map(({ estimator }) => estimator)).toEqual(['true-credit', 'grpo']);
  const turns = readFileSync(out, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(turns).toHaveLength(3 * 64 * 6);
  // A chore is worth 1/6, and random play does a quarter of them.
  for (const { reward, trueCredit } of turns) expect(trueCredit).toBeCloseTo(reward - 1 / 24, 9);
  expect(existsSync(`${out}.partial`)).toBe(false);
});
