/** The same transformer and gradient in jax-js, with jit. It gets contexts padded to one length, laid out beforehand. */
import { grad, jit, nn, numpy as np } from '@jax-js/jax';
import { joined, maximum, range } from '../../src/core/math';
import { FREQUENCIES, HEADS, shapesOf } from '../../src/policies/language/model';
import { tiled } from '../updates/menus';
import type { Gradient, Problem } from './problems';

const upload = (values: Float32Array, ...shape: number[]): np.Array =>
  np.array(values as Float32Array<ArrayBuffer>, { shape });

/** Tokens can be embedded by a gather or by a product with one-hot rows. Which is faster depends on the backend. */
export function jaxGradient({ model, minibatch, advantages }: Problem, gathers: boolean): Gradient {
  const { words, width, window, layers } = model;
  const { tokens, lengths, counts, written } = minibatch.decisions;
  const [batch, length, vocabulary] = [lengths.length, tiled(maximum(lengths) - 1, 8), words.length];
  const rows = batch * length;

  // Before a context's start there is nothing to embed, so the gather is masked there.
  const ids = new Int32Array(rows * window);
  const present = new Float32Array(rows * window);
  const hot = new Float32Array(rows * window * vocabulary);
  const slopes = new Float32Array(rows * vocabulary);
  let [token, decision] = [0, 0];
  lengths.forEach((size, context) => {
    for (let at = 0; at < size - 1; at++)
      for (let back = 0; back < window && back <= at; back++) {
        const slot = (context * length + at) * window + back;
        ids[slot] = back * vocabulary + tokens[token + at - back];
        present[slot] = hot[slot * vocabulary + tokens[token + at - back]] = 1;
      }
    for (const end = decision + counts[context]; decision < end; decision++) {
      const place =
        (context * length + written[decision] - 1) * vocabulary + tokens[token + written[decision]];
      slopes[place] = -advantages[minibatch.cell[decision]] * minibatch.share[decision];
    }
    token += size;
  });
  const table = (entry: (position: number, column: number) => number, columns: number): Float32Array =>
    Float32Array.from(
      range(length).flatMap((position) => range(columns).map((column) => entry(position, column))),
    );
  const angle = (position: number, column: number): number => position * (FREQUENCIES[column >> 3] ?? 0);
  const constants = [
    upload(
      table((position, column) => Math.cos(angle(position, column)), width),
      length,
      width,
    ),
    upload(
      table((position, column) => Math.sin(angle(position, column)) * (column & 4 ? 1 : -1), width),
      length,
      width,
    ),
    upload(
      table((query, key) => (key > query ? -1e9 : 0), length),
      length,
      length,
    ),
  ];

  const norm = (x: np.Array): np.Array =>
    x.ref.div(np.sqrt(np.square(x).mean(-1, { keepdims: true }).add(1e-5)));
  const byHead = (x: np.Array): np.Array =>
    x.reshape([batch, length, width / HEADS, HEADS]).transpose([0, 3, 1, 2]);
  const loss = (weights: np.Array[], [inputs, mask, slope, cos, sin, future]: np.Array[]): np.Array => {
    const rotated = (x: np.Array): np.Array => {
      const swapped = np
        .flip(x.ref.reshape([batch, length, width / 8, 2, 4]), 3)
        .reshape([batch, length, width]);
      return byHead(x.reshape([batch, length, width]).mul(cos.ref).add(swapped.mul(sin.ref)));
    };
    let x = gathers ? np.take(weights[0], inputs, 0).mul(mask.ref).sum(1) : np.dot(inputs, weights[0]);
    for (let layer = 0; layer < layers; layer++) {
      const [query, keyValue, output, up, down] = weights.slice(1 + 5 * layer);
      const normed = norm(x.ref);
      const q = rotated(np.dot(normed.ref, query));
      const [k, v] = np.split(np.dot(normed, keyValue), 2, 1);
      const scores = np.matmul(q, rotated(k).transpose([0, 1, 3, 2])).mul((width / HEADS) ** -0.5);
      const mixed = np.matmul(nn.softmax(scores.add(future.ref)), byHead(v));
      x = x.add(np.dot(mixed.transpose([0, 2, 3, 1]).reshape([rows, width]), output));
      x = x.ref.add(np.dot(nn.relu(np.dot(norm(x), up)), down));
    }
    for (const constant of [mask, cos, sin, future]) constant.dispose();
    return nn
      .logSoftmax(np.dot(norm(x), weights.at(-1)!))
      .mul(slope)
      .sum();
  };
  const step = jit((weights: np.Array[], data: np.Array[]) => grad(loss)(weights, data));

  // The inputs are far larger than the lab's, so they are uploaded off the clock.
  const data = [
    gathers ? np.array(ids, { shape: [rows, window] }) : upload(hot, rows, window * vocabulary),
    upload(present, rows, window, 1),
    upload(slopes, rows, vocabulary),
    ...constants,
  ];
  return async () => {
    let offset = 0;
    const weights = Object.values(shapesOf(model)).map(([height, columns]) =>
      upload(model.weights.slice(offset, (offset += height * columns)), height, columns),
    );
    const parts = step(
      weights,
      data.map((array) => array.ref),
    );
    return joined(await Promise.all(parts.map((part) => part.data() as Promise<Float32Array>)));
  };
}
