/** The transformer's forward pass, with its backward pass written out beside it. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import { range } from '../../core/math';
import { summed } from '../tensors/sumParts';
import { attend, keyGrad, queryGrad } from './kernels/attention';
import { matMul, weightGrad } from './kernels/matMul';
import { gatherSum, matrixAt, norm, normGrad, rotate, scatterSum } from './kernels/rows';
import type { Layout } from './layout';
import { LAYER_PARTS, shapesOf, type Architecture } from './model';

/** The backward pass needs the transpose. */
type Matrix = { plain: tf.Tensor; transposed(): tf.Tensor };
type Layer = Record<(typeof LAYER_PARTS)[number], Matrix>;

export type Weights = { embedding: Matrix; layers: Layer[]; head: Matrix };

export function unpack(flat: tf.Tensor, architecture: Architecture): Weights {
  const named: Record<string, Matrix> = {};
  let start = 0;
  for (const [name, [rows, columns]] of Object.entries(shapesOf(architecture))) {
    const place = { start, rows, columns };
    named[name] = {
      plain: matrixAt({ flat }, { ...place, transposes: 0 }),
      transposed: () => matrixAt({ flat }, { ...place, transposes: 1 }),
    };
    start += rows * columns;
  }
  const layers = range(architecture.layers).map(
    (layer) => Object.fromEntries(LAYER_PARTS.map((part) => [part, named[part + layer]])) as Layer,
  );
  return { embedding: named.embedding, layers, head: named.head };
}

/** From the gradient of a block's output to that of its input, and then those of its weights in their order. */
type Backward = (dy: tf.Tensor) => tf.Tensor[];

/** x + attention(norm(x)). In the last layer only the rows that are asked for go on. */
function attention(x: tf.Tensor, layer: Layer, layout: Layout, isLast: boolean): [tf.Tensor, Backward] {
  const { angles, spans, readers } = isLast ? layout.asked : layout.all;
  const take = (table: tf.Tensor): tf.Tensor =>
    isLast ? gatherSum({ table, ids: layout.asked.rows }) : table;
  const normed = norm({ x });
  const asking = take(normed);
  const q = rotate({ x: matMul(asking, layer.query.plain), angles });
  const kv = rotate({ x: matMul(normed, layer.keyValue.plain), angles: layout.all.angles });
  const mixed = attend({ q, kv, spans });

  const backward: Backward = (dy) => {
    const width = x.shape[1]!;
    const ids = isLast ? layout.asked.ofRow() : undefined;
    const putBack = (table: tf.Tensor): tf.Tensor => (ids ? gatherSum({ table, ids }) : table);
    const dMixed = matMul(dy, layer.output.transposed());
    const dq = queryGrad({ q, kv, spans, mixed, dMixed });
    const dQuery = rotate({ x: dq, angles }, { width, sign: -1 });
    const dkv = keyGrad({ q, kv, readers: readers(), mixed, dMixed, dq });
    const dKeyValue = rotate({ x: dkv, angles: layout.all.angles }, { sign: -1 });
    const dAsking = putBack(matMul(dQuery, layer.query.transposed()));
    const dNormed = matMul(dKeyValue, layer.keyValue.transposed(), 'add', dAsking);
    return [
      normGrad({ x, dy: dNormed, carried: putBack(dy) }),
      weightGrad(asking, dQuery),
      weightGrad(normed, dKeyValue),
      weightGrad(mixed, dy, width),
    ];
  };
  return [matMul(mixed, layer.output.plain, 'add', take(x)), backward];
}

/** x + relu(norm(x) · up) · down */
function mlp(x: tf.Tensor, { up, down }: Layer): [tf.Tensor, Backward] {
  const normed = norm({ x });
  const units = matMul(normed, up.plain, 'relu');
  const backward: Backward = (dy) => {
    const dUnits = matMul(dy, down.transposed(), 'wherePositive', units);
    const dx = normGrad({ x, dy: matMul(dUnits, up.transposed()), carried: dy });
    return [dx, weightGrad(normed, dUnits), weightGrad(units, dy)];
  };
  return [matMul(units, down.plain, 'add', x), backward];
}

export interface Forward {
  /** One row for each position that was asked for. */
  logits: tf.Tensor;
  /** The flat gradient of Σ dLogits · logits. */
  backward(dLogits: tf.Tensor): tf.Tensor;
}

export function forward({ embedding, layers, head }: Weights, layout: Layout): Forward {
  const { ids } = layout;
  const blocks: Backward[] = [];
  let x = gatherSum({ table: embedding.plain, ids });
  layers.forEach((layer, index) => {
    const [attended, throughAttention] = attention(x, layer, layout, index === layers.length - 1);
    const [next, throughMlp] = mlp(attended, layer);
    blocks.push(throughAttention, throughMlp);
    x = next;
  });
  const hidden = norm({ x });

  const backward = (dLogits: tf.Tensor): tf.Tensor => {
    const gradients = [weightGrad(hidden, dLogits)];
    let dy = normGrad({ x, dy: matMul(dLogits, head.transposed()) });
    for (const block of blocks.toReversed()) {
      const [dx, ...own] = tf.tidy(() => block(dy));
      gradients.unshift(...own);
      dy = dx;
    }
    return tf.concat([summed(scatterSum({ ids, dy }, { words: head.plain.shape[1]! })), ...gradients]);
  };
  return { logits: matMul(hidden, head.plain), backward };
}
