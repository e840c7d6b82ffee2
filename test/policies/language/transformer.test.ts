import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import { range } from '../../../src/core/math';
import { Rng } from '../../../src/core/rng';
import { cpuDecoder } from '../../../src/policies/language/decoding/cpu';
import { PrefixTree } from '../../../src/policies/language/decoding/prefixTree';
import { startBackend } from '../../../src/training/backend';
import { gap } from '../../training/learner/gaps';
import jax from '../../vectors/transformer-jax.json';
import {
  byAutodiff,
  byKernels,
  cachedLogits,
  kernelScores,
  problemOf,
  SIZES,
  turnsByDecoder,
  turnsByReference,
} from './cases';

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

test('a prefix that contexts share is read once, in one call or in several', () => {
  const tree = new PrefixTree(100);
  const unread = (...contexts) =>
    tree.locate(
      contexts.map((tokens) => ({ tokens, most: 0 })),
      10,
    ).unread;
  // The contexts begin at places 0, 4 and 8. A last token is left to the writer.
  expect(unread([5, 6, 7, 1], [5, 6, 7, 2], [5, 6, 8, 1])).toEqual([
    [0, 0],
    [0, 1],
    [0, 2],
    [8, 2],
  ]);
  expect(unread([5, 6, 8, 1, 3])).toEqual([[0, 3]]);
  expect(unread([6, 8, 1])).toEqual([
    [0, 0],
    [0, 1],
  ]);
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

  test.each([0, 1])(
    'turns of problem %i are drawn from the seeded numbers, as plain tfjs would draw them',
    async (size) => {
      await startBackend('wasm');
      const [actual, expected] = [
        await turnsByDecoder(problemOf(SIZES[size])),
        await turnsByReference(problemOf(SIZES[size])),
      ];
      expect(expected.written).toContain(0);
      expect(actual).toMatchObject({ written: expected.written, nextDraws: expected.nextDraws });
      expect(gap(actual.logProbs, expected.logProbs)).toBeLessThan(1e-4);
    },
  );

  test('a reply is the same after the cache has overflowed, and after another model has used it', async () => {
    const { model } = problemOf(SIZES[0]);
    const rng = new Rng(1);
    const contexts = () => range(cpuDecoder.together).map(() => range(150).map(() => rng.integer(0, 7)));
    const write = (own, all) =>
      cpuDecoder.write(
        own,
        all.map((tokens, seed) => ({ tokens, most: 4, rng: new Rng(seed) })),
        1,
      );
    const asked = contexts();
    const first = await write(model, asked);
    // Each round adds over 4,000 rows, and the cache has 32,768.
    for (let round = 0; round < 9; round++) {
      await write(model, contexts());
      expect(await write(model, asked)).toEqual(first);
    }
    expect(await write(problemOf(SIZES[0], 2).model, asked)).not.toEqual(first);
    expect(await write(model, asked)).toEqual(first);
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
