import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { BUILT_IN } from '../../src/training/registry';
import { creditLab, printedBy } from './run';

const SMALL = ['--set', 'batch.groups=4', '--set', 'evaluation.rollouts=20'];
const json = async (...args) => JSON.parse((await creditLab(...args, '--json')).stdout);

test('presets lists all nine', async () => {
  const stdout = await printedBy(createProgram(BUILT_IN), ['presets']);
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
    ...SMALL,
    '--set',
    'policy.imitationSteps=0',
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
  const error = await printedBy(createProgram(BUILT_IN), args).catch((thrown) => thrown);
  expect(error.message.split('\n')).toEqual([expect.stringContaining(message)]);
});

test('a refusal is one line on standard error, and status 1', async () => {
  expect(await creditLab('train', 'lake')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: There is no preset "lake".*\n$/),
  });
});

test('a language model gives the same run with a pool of processes as without, and its file evaluates', async () => {
  const path = join(mkdtempSync(join(tmpdir(), 'credit-lab-')), 'run.json');
  const flags = ['train', 'lm-t3-numbers', '--updates', '2', '--json', ...SMALL];
  const alone = JSON.parse((await creditLab(...flags, '--workers', '1')).stdout);
  const pooled = JSON.parse((await creditLab(...flags, '--workers', '2', '--out', path)).stdout);
  expect({ ...pooled, seconds: 0 }).toEqual({ ...alone, seconds: 0 });
  expect(JSON.parse((await creditLab('eval', path, '--json')).stdout)).toEqual(alone.after);
});
