import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withEstimator, withOwnFiles } from '../../src/cli/ownFiles';
import { filesOf, tryUserModule } from '../../src/cli/userModules';
import { openOutput } from '../../src/cli/writer';
import { BUILT_IN } from '../../src/training/registry';
import { creditLab, scratchFolder } from './run';

/** An estimator that gives every turn its reward times a weight from another file. */
function estimatorIn(folder, weight) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'weight.json'), `${weight}`);
  writeFileSync(join(folder, 'old.cjs'), "module.exports = require('./weight.json');");
  writeFileSync(join(folder, 'helper.mjs'), "export { default as weight } from './old.cjs';");
  writeFileSync(
    join(folder, 'mine.mjs'),
    `import { weight } from './helper.mjs';
    export default { advantages: ({ rollouts }) => rollouts.map(({ turns }) => turns.map((t) => weight * t.reward)) };`,
  );
  return join(folder, 'mine.mjs');
}

test.each(['for (;;);', 'await new Promise(() => setInterval(() => {}, 50));'])(
  'a module that never loads is refused: %s',
  async (code) => {
    const path = join(scratchFolder(), 'stuck.mjs');
    writeFileSync(path, code);
    await expect(tryUserModule(path, 'estimator', 200)).rejects.toThrow('endless loop at its top level');
  },
);

test('what a module imports is an input, and tells it from another of the same text', async () => {
  const [a, b, registry] = [scratchFolder(), scratchFolder(), withOwnFiles(BUILT_IN)];
  const named = (path) => withEstimator({ 'credit.estimator': path }, registry);
  await named(estimatorIn(a, 1));
  expect(filesOf(join(a, 'mine.mjs'))).toEqual(
    ['helper.mjs', 'mine.mjs', 'old.cjs', 'weight.json'].map((name) => join(a, name)),
  );
  await expect(openOutput(join(a, 'helper.mjs'), { force: true })).rejects.toThrow('reads that file');
  await expect(named(estimatorIn(b, -1))).rejects.toThrow('imports other code');
});

test('compare trains again only the variant whose imports changed', async () => {
  const folder = scratchFolder();
  const compare = async (weight) => {
    const { stdout, stderr } = await creditLab(
      ...['compare', 'probe-chores', '--vary', `credit.estimator=grpo,${estimatorIn(folder, weight)}`],
      ...'--set chores.horizon=4 --set updates=5 --set evaluation.rollouts=20 --seeds 1 --workers 1 --json'.split(
        ' ',
      ),
      ...['--out', join(folder, 'kept.json')],
    );
    return {
      runs: stderr.match(/seed 1/g).length,
      reward: JSON.parse(stdout).variants[1].runs[0].after.reward,
    };
  };
  const [up, down] = [await compare(1), await compare(-1)];
  expect([up.runs, down.runs]).toEqual([2, 1]);
  // Random play does a quarter of the chores.
  expect([up.reward > 0.25, down.reward < 0.25]).toEqual([true, true]);
});

test('tsx is no import, so the built command resumes a run from a checkout', async () => {
  const { execArgv } = process;
  onTestFinished(() => void (process.execArgv = execArgv));
  process.execArgv = ['--import', 'tsx'];
  await tryUserModule('examples/copy.mjs', 'environment', 60_000);
  expect(filesOf('examples/copy.mjs')).toEqual([resolve('examples/copy.mjs')]);
});
