import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { creditLab } from './run';

const json = async (...args) => JSON.parse((await creditLab(...args, '--json')).stdout);

test('presets lists all nine', async () => {
  const { stdout } = await creditLab('presets');
  expect(stdout.match(/^(cod|spader|t3)-\w+/gm).sort()).toEqual(
    'cod-alchemy cod-lake cod-mixed spader-search t3-circuits t3-movies t3-numbers t3-preferences t3-puzzles'.split(
      ' ',
    ),
  );
});

test('train prints one JSON value, and a saved run resumes to the same result', async () => {
  const out = join(mkdtempSync(join(tmpdir(), 'credit-lab-')), 'run.json');
  const flags = [
    'cod-lake',
    '--seed',
    '3',
    '--estimator',
    'rloo',
    '--truncation',
    'random',
    '--set',
    'batch.groups=4',
  ];
  const [whole] = await Promise.all([
    json('train', ...flags, '--updates', '4'),
    json('train', ...flags, '--updates', '2', '--out', out),
  ]);
  expect(whole).toMatchObject({
    backend: 'wasm',
    updates: 4,
    config: { seed: 3, credit: { estimator: 'rloo' }, batch: { groups: 4 } },
  });
  expect(whole.truncatedShare).toBeGreaterThan(0);
  expect(whole.after.successByPosition).toHaveLength(4);
  expect(await json('train', '--resume', out, '--updates', '4')).toEqual({
    ...whole,
    seconds: expect.any(Number),
  });
});

test.each([
  [['train', 'lake'], 'There is no preset "lake"'],
  [['train', 'cod-lake', '--updates', 'many'], 'updates must be a whole number from 0 to'],
  [['train', 'cod-lake', '--set', 'seed'], '--set takes path=value'],
  [['train', 'cod-lake', '--out', 'missing/run.json'], 'its folder is missing'],
  [['train', '--resume', 'package.json'], 'This is not a run file'],
  [['trian'], 'There is no command "trian"'],
])('%j gets one plain message', async (args, message) => {
  const { status, stdout, stderr } = await creditLab(...args);
  expect({ status, stdout, stderr: stderr.trim().split('\n') }).toEqual({
    status: 1,
    stdout: '',
    stderr: [expect.stringContaining(message)],
  });
});

test('a language model gives the same run with a pool of processes as without, and its file evaluates', async () => {
  const path = join(mkdtempSync(join(tmpdir(), 'credit-lab-')), 'run.json');
  const flags = ['train', 'lm-t3-numbers', '--updates', '2', '--set', 'evaluation.rollouts=500', '--json'];
  const alone = JSON.parse((await creditLab(...flags, '--workers', '1')).stdout);
  const pooled = JSON.parse((await creditLab(...flags, '--workers', '2', '--out', path)).stdout);
  expect({ ...pooled, seconds: 0 }).toEqual({ ...alone, seconds: 0 });
  expect(JSON.parse((await creditLab('eval', path, '--json')).stdout)).toEqual(alone.after);
});
