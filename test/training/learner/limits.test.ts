import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { startBackend } from '../../../src/training/backend';
import { learning } from '../../../src/policies/features/learning';
import { learnFrom } from './fixtures';
import { groupFootprint, refuseTooLarge } from '../../../src/training/learner/limits';
import { fixedRun } from './agreement';

const adapter = (bytes) => ({ maxBufferSize: 2 * bytes, maxStorageBufferBindingSize: bytes });

const footprintOf = (probe, { base }) => groupFootprint(probe, learning.footprint(probe.decisions, base));

async function probed(changes) {
  const { checkpoint, batches } = await fixedRun({ ...changes, 'batch.groups': 1 }, 1);
  return (groups, limits) => refuseTooLarge(groups, footprintOf(batches[0], checkpoint), limits);
}

test('a hundred times the usual batch fits the smallest limits that WebGPU allows', async () => {
  const check = await probed({ 'batch.rollouts': 8, 'sequence.tasks': 4 });
  expect(() => check(1600, adapter(2 ** 27))).not.toThrow();
});

test.each([
  ['memory', undefined, /MB of memory, and the limit is 2,048 MB/],
  ['a small adapter', adapter(2 ** 22), /GPU buffer of [\d,]+ MB, and this adapter allows 4 MB/],
])('a batch too large for %s is refused, with the number of groups that fits', async (_, limits, cause) => {
  const check = await probed({ 'batch.rollouts': 64, 'sequence.tasks': 16 });
  const refusal = await (async () => check(2048, limits))().catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal.message).toMatch(cause);
  const fitting = Number(/batch\.groups to (\d+)/.exec(refusal.message)[1]);
  expect(() => check(fitting, limits)).not.toThrow();
  expect(() => check(fitting + 1, limits)).toThrow(InputError);
});

test('when not even one group fits, the advice is fewer rollouts', async () => {
  const check = await probed({});
  expect(() => check(1, adapter(16))).toThrow(/\. Lower batch\.rollouts\.$/);
});

test.each([1, 4, 16])(
  'the estimate covers the measured peak of the costliest settings: %i tasks',
  async (tasks) => {
    await startBackend('wasm');
    const costly = {
      'sequence.tasks': tasks,
      'credit.estimator': 'gae',
      'credit.whiten': true,
      'loss.objective': 'gspo',
      'loss.kl': 0.1,
    };
    const [probe] = (await fixedRun({ ...costly, 'batch.groups': 1 }, 1)).batches;
    const { config, checkpoint, batches } = await fixedRun({ ...costly, 'batch.groups': 32 }, 1);
    const { peakBytes } = await tf.profile(
      async () => void (await learnFrom(batches[0], checkpoint, config)),
    );
    const estimate = 32 * footprintOf(probe, checkpoint).memory;
    expect(estimate).toBeGreaterThan(peakBytes);
    expect(estimate).toBeLessThan(4 * peakBytes);
  },
);
