/** The transformer in plain tfjs, one context at a time, for autodiff to differentiate. It shares no code with the kernels. */
import * as tf from '@tensorflow/tfjs';

const norm = (x) => x.div(x.square().mean(-1, true).add(1e-5).sqrt());
/** A copy, as wasm misreads one buffer that is a right operand under two shapes. */
const dot = (a, b) => tf.matMul(a, b.add(0));

/** [position, 4d + h] to [h, position, d] */
const byHead = (x) => x.reshape([x.shape[0], -1, 4]).transpose([2, 0, 1]);

function rotated(x) {
  const position = tf.range(0, x.shape[1]).reshape([1, -1, 1]);
  const dimensions = tf.split(x, [1, 1, 1, 1, x.shape[2] - 4].filter(Boolean), 2);
  const pairs = [0.3, 0.03].flatMap((frequency, pair) => {
    const [cos, sin] = [position.mul(frequency).cos(), position.mul(frequency).sin()];
    const [one, other] = dimensions.slice(2 * pair);
    return [one.mul(cos).sub(other.mul(sin)), one.mul(sin).add(other.mul(cos))];
  });
  return tf.concat([...pairs, ...dimensions.slice(4)], 2);
}

export function referenceLogits({ words, layers, width, window }, flat, tokens) {
  let offset = 0;
  const next = (rows, columns) =>
    flat.slice((offset += rows * columns) - rows * columns, rows * columns).reshape([rows, columns]);
  const count = tokens.length;
  let x = tf.zeros([count, width]);
  for (let back = 0; back < window; back++) {
    const hot = tokens.map((_, position) => words.map((_, word) => Number(tokens[position - back] === word)));
    x = x.add(dot(tf.tensor(hot), next(words.length, width)));
  }
  const future = tf.tensor(tokens.map((_, query) => tokens.map((_, key) => (key > query ? -1e9 : 0))));
  for (let layer = 0; layer < layers; layer++) {
    const q = rotated(byHead(dot(norm(x), next(width, width))));
    const [k, v] = tf.split(dot(norm(x), next(width, 2 * width)), 2, 1).map(byHead);
    const scores = tf.matMul(q, rotated(k), false, true).div(Math.sqrt(width / 4));
    const mixed = tf.matMul(scores.add(future).softmax(), v).transpose([1, 2, 0]);
    x = x.add(dot(mixed.reshape([count, width]), next(width, width)));
    x = x.add(dot(dot(norm(x), next(width, 4 * width)).relu(), next(4 * width, width)));
  }
  return dot(norm(x), next(width, words.length));
}

/** Of the tokens that were written. */
export function referenceScores(architecture, flat, contexts) {
  const parts = contexts.map(({ tokens, written }) => {
    const logProbs = referenceLogits(architecture, flat, tokens).logSoftmax();
    const before = tf.tensor(written.map((position) => tokens.map((_, row) => Number(row === position - 1))));
    const own = dot(before, logProbs);
    const chosen = tf.tensor(
      written.map((position) => architecture.words.map((_, word) => Number(word === tokens[position]))),
    );
    return { logProb: own.mul(chosen).sum(1), entropy: own.exp().mul(own).sum(1).neg() };
  });
  return {
    logProb: tf.concat(parts.map(({ logProb }) => logProb)),
    entropy: tf.concat(parts.map(({ entropy }) => entropy)),
  };
}
