import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import { compileKernels, KERNELS_FILE } from '../../../scripts/kernels';
import { startBackend } from '../../../src/training/backend';
import { gap } from '../../training/learner/gaps';
import jax from '../../vectors/transformer-jax.json';
import { byAutodiff, byKernels, cachedLogits, kernelScores, problemOf, SIZES } from './cases';

test('the committed kernels are what their source compiles to, and put nothing in the heap that they share', async () => {
  const binary = await compileKernels();
  expect(JSON.parse(readFileSync(KERNELS_FILE, 'utf8')) === binary).toBe(true);
  const memory = new WebAssembly.Memory({ initial: 1 });
  await WebAssembly.instantiate(Buffer.from(binary, 'base64'), { env: { memory } });
  expect(new Uint8Array(memory.buffer).some(Boolean)).toBe(false);
});

describe.each(SIZES)('$layers layers of width $width', (size) => {
  const problem = problemOf(size);

  test('logits, cached and uncached, and gradients agree with autodiff on cpu and wasm, and leak nothing', async () => {
    await startBackend('cpu');
    const expected = await byAutodiff(problem);
    for (const backend of ['cpu', 'wasm']) {
      await startBackend(backend);
      const held = [tf.memory().numTensors, tf.backend().numDataIds()];
      const actual = await byKernels(problem);
      for (const name in expected)
        expect(gap(actual[name], expected[name]), `${backend} ${name}`).toBeLessThan(1e-4);
      expect([tf.memory().numTensors, tf.backend().numDataIds()]).toEqual(held);
    }
  });
});

// The same model written in JAX 0.10.2 and run in float64 gave these, from the weights and contexts of this problem.
test('log-probabilities, entropies and the gradient agree with JAX', async () => {
  await startBackend('wasm');
  const { logProb, entropy, withEntropy } = await kernelScores(problemOf(SIZES[2]));
  expect(gap(logProb, jax.logProb)).toBeLessThan(1e-5);
  expect(gap(entropy, jax.entropy)).toBeLessThan(1e-5);
  expect(
    gap(
      withEntropy.filter((_, at) => at % 97 === 0),
      jax.everyNinetySeventhOfGradient,
    ),
  ).toBeLessThan(1e-4);
});

describe('on wasm', () => {
  const problem = problemOf(SIZES[2]);

  test('a context gets the very same logits alone as among others', async () => {
    await startBackend('wasm');
    const alone = [];
    for (const context of problem.contexts)
      alone.push(...(await cachedLogits({ ...problem, contexts: [context] }, 7)));
    expect(await cachedLogits(problem, 7)).toEqual(alone);
  });

  test.each([[[0, 3]], [[0, 1, 2, 3, 4]]])(
    'leaving the idle contexts %j out of the backward pass changes nothing',
    async (idle) => {
      await startBackend('wasm');
      const learns = problem.contexts.flatMap(({ written }, index) =>
        written.map(() => Number(!idle.includes(index))),
      );
      const masked = (values) => values.map((value, index) => value * learns[index]);
      const sparse = { ...problem, slope: masked(problem.slope), entropySlope: masked(problem.entropySlope) };
      const [skipping, whole] = [await kernelScores(sparse, learns), await kernelScores(sparse)];
      for (const name in whole) expect(gap(skipping[name], whole[name]), name).toBeLessThan(1e-5);
    },
  );
});
