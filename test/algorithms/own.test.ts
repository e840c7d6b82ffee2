/** A user's estimator gives the same result, and the same refusals, from a file and in the page's sandbox. */
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { assignCredit, creditOf } from '../../src/algorithms/advantages/credit';
import { ownEstimator } from '../../src/algorithms/advantages/methods/own';
import { creditOptions } from '../../src/algorithms/advantages/options';
import { tabulate } from '../../src/algorithms/advantages/table';
import { startBackend } from '../../src/training/backend';
import { TEMPLATES } from '../../src/ui/components/own/templates';
import { sandboxed } from '../../src/workers/sandbox';
import { creditLab } from '../cli/run';
import { near } from '../near';
import { rollout } from './credit';

beforeAll(() => startBackend('wasm'));

const folder = mkdtempSync(join(tmpdir(), 'own-'));
let files = 0;
function fileOf(code) {
  const path = join(folder, `mine${files++}.mjs`);
  writeFileSync(path, code);
  return path;
}

const group = {
  id: 'g',
  rollouts: [
    rollout({ state: 's', action: 'A' }, { state: 't', action: 'A', reward: 1 }),
    { ...rollout(7), unscored: 'lost' },
    rollout({ state: 's', action: 'B' }),
  ],
};

async function inSandbox(code) {
  const options = creditOptions.parse({ estimator: 'own', code });
  const credit = await assignCredit(tabulate([group]), options, { own: ownEstimator(sandboxed) });
  return creditOf(group, 0, credit).map((turns) => turns.map(({ advantage }) => advantage));
}

const moduleOf = (body) => `export default {\n  advantages(group) {\n    ${body}\n  },\n};\n`;

test.each([
  ['Reward to come, discounted', [[0.45, 0.5], [0], [-0.45]]],
  ['Dr. GRPO', [[0.5, 0.5], [0], [-0.5]]],
  ['Same state, same action', [[0.5, 0], [0], [-0.5]]],
])('the template "%s" gives %j, and never sees an unscored rollout', async (name, expected) => {
  expect(await inSandbox(TEMPLATES[name])).toEqual(near(expected));
});

test.each([
  'fetch',
  'XMLHttpRequest',
  'WebSocket',
  'indexedDB',
  'localStorage',
  'postMessage',
  'importScripts',
  'process',
])('the sandbox has no %s', (name) =>
  expect(inSandbox(moduleOf(`return ${name};`))).rejects.toThrow(/line 3: ReferenceError/),
);

describe.each([
  ['throws', moduleOf('throw new Error("no peers");'), /line 3: no peers/],
  ['has a syntax error', moduleOf('return [1 2];'), /line 3: SyntaxError/],
  ['never returns', moduleOf('for (;;);'), /more than 3 seconds.*endless loop/],
  [
    'returns NaN',
    moduleOf('return group.rollouts.map(({ turns }) => turns.map(() => NaN));'),
    /NaN for rollout 1, turn 1/,
  ],
  [
    'returns a number a rollout',
    moduleOf('return group.rollouts.map(() => 1);'),
    /1 for rollout 1, which needs a list of/,
  ],
  ['returns nothing', moduleOf(''), /undefined where a list of/],
  ['has no function', 'export const advantages = () => [];', /must be a module like/],
])('a function that %s', (_, code, message) => {
  test('is refused in the sandbox, which then still works', async () => {
    await expect(inSandbox(code)).rejects.toThrow(message);
    expect(await inSandbox(TEMPLATES['Dr. GRPO'])).toEqual([[0.5, 0.5], [0], [-0.5]]);
  });

  test('is refused on the command line', async () => {
    const { status, stderr } = await creditLab('train', 'probe-locks', '--estimator', fileOf(code));
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});

test('a file that restates Dr. GRPO trains as the built-in one does, and its run file runs no code by itself', async () => {
  const [file, out] = [fileOf(TEMPLATES['Dr. GRPO']), join(folder, 'run.json')];
  const common = ['--updates', '10', '--set', 'evaluation.rollouts=20', '--json'];
  const [own, builtIn] = await Promise.all([
    creditLab('train', 'probe-chores', '--estimator', file, '--out', out, ...common),
    creditLab('train', 'probe-chores', '--estimator', 'dr-grpo', ...common),
  ]);
  const [mine, theirs] = [own, builtIn].map(({ stdout }) => JSON.parse(stdout));
  expect(mine.after.metrics.expectedReward).toBeGreaterThan(0.3);
  expect(mine.after.metrics.expectedReward).toBeCloseTo(theirs.after.metrics.expectedReward, 4);
  expect((await creditLab('train', '--resume', out, '--updates', '11')).stderr).toMatch(
    /only a file that you name is run/,
  );
  expect((await creditLab('train', '--resume', out, '--updates', '11', '--estimator', file)).status).toBe(0);
});
