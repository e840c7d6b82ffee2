/** No command runs an estimator on less than it needs. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { presetConfig } from '../../src/training/presets';
import { BUILT_IN } from '../../src/training/registry';
import { readRunFile, writeRunFile } from '../../src/training/runFile';
import { printedBy, scratchFolder } from './run';

const ALONE =
  'probe-chores --set chores.horizon=20 --set updates=1 --set evaluation.rollouts=20 --set batch.rollouts=1';
const run = (line) => printedBy(createProgram(BUILT_IN), line.split(' '));

test.each([
  [`train ${ALONE}`, 'batch.rollouts must be at least 2, as GRPO compares'],
  [`train ${ALONE} --estimator examples/mine.mjs`, 'batch.rollouts must be at least 2, as your estimator'],
  [`compare ${ALONE} --vary credit.estimator=gae,rloo`, 'Variant "rloo": batch.rollouts must be at least 2'],
  ['inspect test/logs/art.parquet --estimator gae', "gae needs a critic's `value`"],
  ['rollout cod-lake --provider vllm --model m --max-tokens 1 --set credit.estimator=gae', 'cannot be gae'],
])('%s is refused', (line, message) => expect(run(line)).rejects.toThrow(message));

test('groups of one train where nothing compares them, and truth makes up no critic for that run', async () => {
  const out = join(scratchFolder(), 'run.json');
  await run(`train ${ALONE} --estimator reinforce++ --out ${out}`);
  await expect(run(`truth ${out} --estimator gae --workers 1 --batches 3`)).rejects.toThrow(
    'gae needs a critic',
  );
});

test('a stored run with groups of one opens', async () => {
  const config = presetConfig('probe-chores', { 'batch.rollouts': 1 });
  expect((await readRunFile(writeRunFile({ config, history: [], samples: [] }))).config).toEqual(config);
});
