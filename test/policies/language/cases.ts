/** Small problems, and what the kernels and autodiff each make of them. They run under Node and in a browser. */
import * as tf from '@tensorflow/tfjs';
import { range } from '../../../src/core/math';
import { Rng } from '../../../src/core/rng';
import { packContexts } from '../../../src/policies/language/contexts';
import { Decoder } from '../../../src/policies/language/decoder';
import { randomWeights } from '../../../src/policies/language/model';
import { preparePass } from '../../../src/policies/language/pass';
import { paddedLength, padded } from '../../../src/policies/tensors/shapes';
import { referenceLogits, referenceScores } from './reference';

export const SIZES = [
  { words: 8, layers: 1, width: 16, window: 1, lengths: [2] },
  { words: 24, layers: 3, width: 32, window: 3, lengths: [2, 9, 4, 14] },
  { words: 40, layers: 2, width: 48, window: 5, lengths: [150, 3, 61, 37, 22] },
];

export function problemOf({ words, lengths, ...size }, seed = 1) {
  const rng = new Rng(seed);
  const architecture = { ...size, words: range(words).map(String), context: 160 };
  // Twice the usual size, so that attention and the softmax are far from uniform.
  const model = { ...architecture, weights: randomWeights(architecture, rng).map((weight) => 2 * weight) };
  const contexts = lengths.map((length) => {
    const written = range(length).filter(
      (position) => position === length - 1 || (position > 0 && rng.chance(0.4)),
    );
    return {
      tokens: range(length).map(() => rng.integer(0, words - 1)),
      written,
      logProbs: written.map(() => 0),
    };
  });
  const perDecision = () =>
    Float32Array.from(contexts.flatMap(({ written }) => written.map(() => rng.normal())));
  return { model, contexts, slope: perDecision(), entropySlope: perDecision() };
}

async function read(tensors) {
  const entries = Object.entries(tensors).map(async ([name, tensor]) => [name, [...(await tensor.data())]]);
  return Object.fromEntries(await Promise.all(entries).finally(() => tf.dispose(tensors)));
}

/** Every position's logits, context after context, fed to the cache `stride` tokens at a time. */
export async function cachedLogits({ model, contexts }, stride) {
  const decoder = new Decoder(model, contexts.length, model.context);
  const logits = contexts.map(() => []);
  for (let cached = 0; contexts.some(({ tokens }) => tokens.length > cached); cached += stride) {
    const questions = contexts.flatMap(({ tokens }, slot) =>
      tokens.length > cached ? { slot, cached, tokens: tokens.slice(0, cached + stride) } : [],
    );
    const answers = await decoder.answer(questions);
    questions.forEach(({ slot }, index) => logits[slot].push(...answers[index].logits));
  }
  decoder.dispose();
  return logits.flat();
}

export function kernelScores({ model, contexts, slope, entropySlope }, learnsFrom) {
  return read(
    tf.tidy(() => {
      const length = paddedLength(slope.length);
      const pass = preparePass(packContexts(contexts), model, { length, learnsFrom })(
        tf.tensor1d(model.weights),
      );
      const [first, second] = [slope, entropySlope].map((values) => tf.tensor1d(padded(values, length)));
      return {
        logProb: pass.logProb.slice(0, slope.length),
        entropy: pass.entropy.slice(0, slope.length),
        gradient: pass.backward(first),
        withEntropy: pass.backward(first, second),
      };
    }),
  );
}

export async function byKernels(problem) {
  return {
    ...(await kernelScores(problem)),
    cached: await cachedLogits(problem, 1),
    uncached: await cachedLogits(problem, problem.model.context),
  };
}

export function byAutodiff({ model, contexts, slope, entropySlope }) {
  return read(
    tf.tidy(() => {
      const flat = tf.tensor1d(model.weights);
      const gradientOf = (entropyWeight) =>
        tf.grad((weights) => {
          const { logProb, entropy } = referenceScores(model, weights, contexts);
          return logProb.mul(slope).add(entropy.mul(entropySlope).mul(entropyWeight)).sum();
        })(flat);
      const logits = contexts.map(({ tokens }) => referenceLogits(model, flat, tokens));
      return {
        ...referenceScores(model, flat, contexts),
        gradient: gradientOf(0),
        withEntropy: gradientOf(1),
        cached: tf.concat(logits),
        uncached: tf.concat(logits.map((rows) => rows.slice(rows.shape[0] - 1, 1))),
      };
    }),
  );
}
