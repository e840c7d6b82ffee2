import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { maximum, mean } from '../../src/core/math';
import { startBackend } from '../../src/training/backend';
import { train } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { readRunFile, restoreRun, storedRun, writeRunFile } from '../../src/training/runFile';

await startBackend('wasm');
const changes = { updates: 4, 'batch.groups': 2, 'batch.rollouts': 4, 'evaluation.rollouts': 10 };
const config = presetConfig('lm-cod-notes', {
  ...changes,
  'optimiser.staleness': 1,
  'optimiser.learningRate': 0.01,
});
const run = restoreRun(storedRun(await train({ config }, { withSamples: true })));
const text = writeRunFile(run);
const bytes = (values) => Buffer.from(values.buffer, values.byteOffset, values.byteLength);
const arraysOf = ({ policy, base, stale }) =>
  [policy.network.weights, policy.momentum, policy.variance, base.weights, stale[0].weights].map(bytes);
const expectSameCheckpoint = (one, other) =>
  expect(Buffer.concat(arraysOf(one.checkpoint)).equals(Buffer.concat(arraysOf(other.checkpoint)))).toBe(
    true,
  );

test("the checkpoint and the samples come back exactly, and a sample's weights to within a step", async () => {
  const read = await readRunFile(text);
  expectSameCheckpoint(read, run);
  expect(read.samples).toHaveLength(4);
  const errors = read.samples.map(({ origin, ...sample }, index) => {
    const { origin: played, ...expected } = run.samples[index];
    expect([sample, origin.spec]).toEqual([expected, played.spec]);
    return maximum(
      origin.networks.policy.weights.map((weight, at) =>
        Math.abs(weight - played.networks.policy.weights[at]),
      ),
    );
  });
  // The first was played by the base itself.
  expect(errors[0]).toBe(0);
  expect(errors[3]).toBeGreaterThan(0);
  expect(maximum(errors)).toBeLessThan(0.003);
});

test('an update that is smaller than a step is kept on average', async () => {
  const { base } = run.checkpoint;
  const [sample] = run.samples;
  const policy = { ...base, weights: base.weights.map((weight) => weight + 0.001) };
  const read = await readRunFile(
    writeRunFile({ ...run, samples: [{ ...sample, origin: { ...sample.origin, networks: { policy } } }] }),
  );
  const moved = read.samples[0].origin.networks.policy.weights.map((weight, at) => weight - base.weights[at]);
  expect(mean([...moved])).toBeCloseTo(0.001, 4);
});

test('saving it again loses nothing more', async () => {
  expect(writeRunFile(await readRunFile(text)) === text).toBe(true);
});

test('a base is named only if it is the one that ships', async () => {
  expect(JSON.parse(text).checkpoint.base.weights).toEqual({ shipped: config.policy.base });
  const base = { ...run.checkpoint.base, weights: run.checkpoint.base.weights.with(5, 0.125) };
  const changed = { ...run, checkpoint: { ...run.checkpoint, base } };
  expectSameCheckpoint(await readRunFile(writeRunFile(changed)), changed);
});

describe('a damaged part is refused', () => {
  const packed = (content) => gzipSync(content).toString('base64');
  const huge = gzipSync('{}');
  huge.writeUInt32LE(2 ** 31, huge.length - 4);
  /** Level 0 stores the bytes as they are, so that one can be changed and the rest still unpacks. */
  const spoilt = (file) => {
    const stored = gzipSync(gunzipSync(Buffer.from(file.checkpoint.policy.momentum.fromZero, 'base64')), {
      level: 0,
    });
    stored[100] ^= 1;
    return stored.toString('base64');
  };
  test.each([
    [(file) => (file.samples[1].packed = file.samples[1].packed.slice(40)), /damaged in its packed/],
    [(file) => (file.samples[1].packed = huge.toString('base64')), /more than 512 MB/],
    [(file) => (file.checkpoint.policy.momentum.fromZero = spoilt(file)), /does not match its checksum/],
    [(file) => file.samples.splice(0, 1), /the sample of update \d+ needs that of update \d+ before it/],
    [(file) => (file.samples[1].steps = packed('short')), /wrong number of weights/],
    [(file) => delete file.samples.at(-1).steps, /damaged at samples\.\d+\.origin/],
    [(file) => (file.checkpoint.policy.variance = null), /damaged in its packed/],
    [(file) => (file.checkpoint.base.weights.shipped = 'newer'), /needs a base model, "newer"/],
  ])('%#', async (damage, message) => {
    const file = JSON.parse(text);
    damage(file);
    await expect(readRunFile(JSON.stringify(file))).rejects.toThrow(message);
  });
});
