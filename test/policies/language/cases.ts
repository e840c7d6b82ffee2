/** Small problems, and what the kernels and autodiff each make of them. They run under Node and in a browser. */
import * as tf from '@tensorflow/tfjs';
import { range, sum } from '../../../src/core/math';
import { Rng } from '../../../src/core/rng';
import { packContexts } from '../../../src/policies/language/contexts';
import { cpuDecoder } from '../../../src/policies/language/decoding/cpu';
import { gpuDecoder } from '../../../src/policies/language/decoding/gpu';
import { randomWeights } from '../../../src/policies/language/model';
import { preparePass } from '../../../src/policies/language/pass';
import { onGpu, paddedLength, padded } from '../../../src/policies/tensors/shapes';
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

const decoder = () => (onGpu() ? gpuDecoder : cpuDecoder);

/** The logits after every `stride` tokens, context after context. A copy of the weights starts with an empty cache. */
export async function cachedLogits({ model, contexts }, stride) {
  const copy = { ...model, weights: model.weights.slice() };
  const logits = contexts.map(() => []);
  for (let cached = 0; contexts.some(({ tokens }) => tokens.length > cached); cached += stride) {
    const open = range(contexts.length).filter((index) => contexts[index].tokens.length > cached);
    const requests = open.map((index) => ({
      tokens: contexts[index].tokens.slice(0, cached + stride),
      ...{ most: 1, rng: new Rng(index), withLogits: true },
    }));
    const replies = await decoder().write(copy, requests, 1);
    open.forEach((index, at) => logits[index].push(...replies[at].logits[0]));
  }
  return logits.flat();
}

const TURNS = { count: 3, most: 5, temperature: 1.5, rolloutsPerContext: 2 };

/** Rollouts that share their prompts, each with its own stream. Word 0 ends a turn, and word 1 is read between turns. */
async function playTurns({ model, contexts }, writeAll) {
  const ending = { ...model, words: model.words.with(0, '<end>') };
  const rollouts = contexts.flatMap(({ tokens }, index) =>
    range(TURNS.rolloutsPerContext).map((copy) => ({
      tokens: tokens.slice(0, 70),
      rng: new Rng(10 * index + copy),
    })),
  );
  const [written, logProbs] = [[], []];
  for (let turn = 0; turn < TURNS.count; turn++) {
    (await writeAll(ending, rollouts)).forEach((reply, index) => {
      rollouts[index].tokens.push(...reply.tokens, 1);
      written.push(...reply.tokens);
      logProbs.push(...reply.logProbs);
    });
  }
  return { written, logProbs, nextDraws: rollouts.map(({ rng }) => rng.next()) };
}

export const turnsByDecoder = (problem) =>
  playTurns(problem, (model, rollouts) =>
    decoder().write(
      model,
      rollouts.map((rollout) => ({ ...rollout, most: TURNS.most })),
      TURNS.temperature,
    ),
  );

/** Plain tfjs reads the whole context again for each token, which is drawn by inverting the distribution. */
export const turnsByReference = (problem) =>
  playTurns(problem, (model, rollouts) =>
    rollouts.map(({ tokens, rng }) => {
      const reply = { tokens: [], logProbs: [] };
      while (reply.tokens.length < TURNS.most && reply.tokens.at(-1) !== 0) {
        const all = tf.tidy(() =>
          referenceLogits(model, tf.tensor1d(model.weights), [...tokens, ...reply.tokens])
            .div(TURNS.temperature)
            .logSoftmax()
            .arraySync(),
        );
        let left = rng.next();
        reply.tokens.push(all.at(-1).findIndex((logProb) => (left -= Math.exp(logProb)) < 0));
        reply.logProbs.push(all.at(-1)[reply.tokens.at(-1)]);
      }
      return reply;
    }),
  );

/** With nothing written, as the value head asks after a cut. Times the head's matrix, these are the logits. */
export async function hiddenStates({ model, contexts }) {
  const requests = contexts.map(({ tokens }) => ({ tokens, most: 0, rng: undefined, withHidden: true }));
  return (await decoder().write(model, requests, 1)).map(({ hidden }) => [...hidden]);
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

function timesHead({ weights, words, width }, rows) {
  const head = weights.subarray(-width * words.length);
  return rows.flatMap((row) =>
    words.map((_, word) => sum(row.map((unit, at) => unit * head[at * words.length + word]))),
  );
}

export async function byKernels(problem) {
  return {
    ...(await kernelScores(problem)),
    cached: await cachedLogits(problem, 1),
    uncached: await cachedLogits(problem, problem.model.context),
    fromHidden: timesHead(problem.model, await hiddenStates(problem)),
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
      const last = tf.concat(logits.map((rows) => rows.slice(rows.shape[0] - 1, 1)));
      return {
        ...referenceScores(model, flat, contexts),
        gradient: gradientOf(0),
        withEntropy: gradientOf(1),
        cached: tf.concat(logits),
        uncached: last,
        fromHidden: last.clone(),
      };
    }),
  );
}
