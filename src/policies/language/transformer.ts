/** The transformer's forward pass, with its backward pass written out beside it. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import { range } from '../../core/math';
import { attend, keyGrad, queryGrad } from './kernels/attention';
import { summed } from './kernels/define';
import { matMul, weightGrad } from './kernels/matMul';
import { gatherSum, norm, normGrad, rotate, scatterSum, storeRows } from './kernels/rows';
import type { Layout } from './layout';
import { LAYER_PARTS, shapesOf, type Architecture } from './model';

type Layer = Record<(typeof LAYER_PARTS)[number], tf.Tensor>;

export type Weights = { embedding: tf.Tensor; layers: Layer[]; head: tf.Tensor };

export function unpack(flat: tf.Tensor, architecture: Architecture): Weights {
  const shapes = Object.entries(shapesOf(architecture));
  const parts = tf.split(
    flat,
    shapes.map(([, [rows, columns]]) => rows * columns),
  );
  const named = Object.fromEntries(shapes.map(([name, shape], index) => [name, parts[index].reshape(shape)]));
  const layers = range(architecture.layers).map(
    (layer) => Object.fromEntries(LAYER_PARTS.map((part) => [part, named[part + layer]])) as Layer,
  );
  return { embedding: named.embedding, layers, head: named.head };
}

/** From the gradient of a block's output to that of its input, and then those of its weights in their order. */
type Backward = (dy: tf.Tensor) => tf.Tensor[];

/** x + attention(norm(x)). In the last layer only the rows that are asked for go on. */
function attention(
  x: tf.Tensor,
  layer: Layer,
  layout: Layout,
  isLast: boolean,
  cache?: tf.Tensor,
): [tf.Tensor, Backward] {
  const { angles, spans, readers } = isLast ? layout.asked : layout.all;
  const take = (table: tf.Tensor): tf.Tensor =>
    isLast ? gatherSum({ table, ids: layout.asked.rows }) : table;
  const normed = norm({ x });
  const asking = take(normed);
  const q = rotate({ x: matMul(asking, layer.query), angles });
  const fresh = rotate({ x: matMul(normed, layer.keyValue), angles: layout.all.angles });
  const kv = cache ? storeRows({ x: fresh, places: layout.places(), cache }) : fresh;
  const mixed = attend({ q, kv, spans });

  const backward: Backward = (dy) => {
    const width = x.shape[1]!;
    const ids = isLast ? layout.asked.ofRow() : undefined;
    const putBack = (table: tf.Tensor): tf.Tensor => (ids ? gatherSum({ table, ids }) : table);
    const dMixed = matMul(dy, layer.output.transpose());
    const dq = queryGrad({ q, kv, spans, mixed, dMixed });
    const dQuery = rotate({ x: dq, angles }, { width, sign: -1 });
    const dkv = keyGrad({ q, kv, readers: readers(), mixed, dMixed, dq });
    const dKeyValue = rotate({ x: dkv, angles: layout.all.angles }, { sign: -1 });
    const dAsking = putBack(matMul(dQuery, layer.query.transpose()));
    const dNormed = matMul(dKeyValue, layer.keyValue.transpose(), 'add', dAsking);
    return [
      normGrad({ x, dy: dNormed, carried: putBack(dy) }),
      weightGrad(asking, dQuery),
      weightGrad(normed, dKeyValue),
      weightGrad(mixed, dy, width),
    ];
  };
  return [matMul(mixed, layer.output, 'add', take(x)), backward];
}

/** x + relu(norm(x) · up) · down */
function mlp(x: tf.Tensor, { up, down }: Layer): [tf.Tensor, Backward] {
  const normed = norm({ x });
  const units = matMul(normed, up, 'relu');
  const backward: Backward = (dy) => {
    const dUnits = matMul(dy, down.transpose(), 'wherePositive', units);
    const dx = normGrad({ x, dy: matMul(dUnits, up.transpose()), carried: dy });
    return [dx, weightGrad(normed, dUnits), weightGrad(units, dy)];
  };
  return [matMul(units, down, 'add', x), backward];
}

export interface Forward {
  /** One row for each position that was asked for. */
  hidden: tf.Tensor;
  logits: tf.Tensor;
  /** The flat gradient of Σ dLogits · logits. It is for passes without a cache. */
  backward(dLogits: tf.Tensor): tf.Tensor;
}

/** With `caches`, one for each layer, the rows' keys and values are stored there and earlier ones are read. */
export function forward({ embedding, layers, head }: Weights, layout: Layout, caches?: tf.Tensor[]): Forward {
  const { ids } = layout;
  const blocks: Backward[] = [];
  let x = gatherSum({ table: embedding, ids });
  layers.forEach((layer, index) => {
    const [attended, throughAttention] = attention(
      x,
      layer,
      layout,
      index === layers.length - 1,
      caches?.[index],
    );
    const [next, throughMlp] = mlp(attended, layer);
    blocks.push(throughAttention, throughMlp);
    x = next;
  });
  const hidden = norm({ x });

  const backward = (dLogits: tf.Tensor): tf.Tensor => {
    const gradients = [weightGrad(hidden, dLogits)];
    let dy = normGrad({ x, dy: matMul(dLogits, head.transpose()) });
    for (const block of blocks.toReversed()) {
      const [dx, ...own] = tf.tidy(() => block(dy));
      gradients.unshift(...own);
      dy = dx;
    }
    return tf.concat([summed(scatterSum({ ids, dy }, { words: head.shape[1]! })), ...gradients]);
  };
  return { hidden, logits: matMul(hidden, head), backward };
}
