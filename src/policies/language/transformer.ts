/** The transformer's forward pass, with its backward pass written out beside it. Call inside `tf.tidy`. */
import * as tf from '@tensorflow/tfjs';
import { range } from '../../core/math';
import { attend, keyGrad, queryGrad } from './kernels/attention';
import { matMul, weightGrad } from './kernels/matMul';
import { gatherSum, matrixAt, norm, normGrad, rotate, scatterSum } from './kernels/rows';
import type { Layout, Queries } from './layout';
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

/** A matrix's gradient comes with a row for each of the layout's parts. This makes one or more totals of those. */
export type Combine = (parts: tf.Tensor) => tf.Tensor;
type GradientOf = (rows: Queries, input: tf.Tensor, dy: tf.Tensor, inner?: number) => tf.Tensor;
/** From the gradient of a block's output to that of its input, and then those of its weights in their order. */
type Backward = (dy: tf.Tensor, gradientOf: GradientOf) => tf.Tensor[];

/** x + attention(norm(x)). In the last layer only the rows that are asked for go on. */
function attention(x: tf.Tensor, layer: Layer, layout: Layout, isLast: boolean): [tf.Tensor, Backward] {
  const queries = isLast ? layout.asked : layout.all;
  const { angles, spans, readers } = queries;
  const take = (table: tf.Tensor): tf.Tensor =>
    isLast ? gatherSum({ table, ids: layout.asked.rows }) : table;
  const normed = norm({ x });
  const asking = take(normed);
  const q = rotate({ x: matMul(asking, layer.query.plain), angles });
  const kv = rotate({ x: matMul(normed, layer.keyValue.plain), angles: layout.all.angles });
  const mixed = attend({ q, kv, spans });

  const backward: Backward = (dy, gradientOf) => {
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
      gradientOf(queries, asking, dQuery),
      gradientOf(layout.all, normed, dKeyValue),
      gradientOf(queries, mixed, dy, width),
    ];
  };
  return [matMul(mixed, layer.output.plain, 'add', take(x)), backward];
}

/** x + relu(norm(x) · up) · down */
function mlp(x: tf.Tensor, { up, down }: Layer, rows: Queries): [tf.Tensor, Backward] {
  const normed = norm({ x });
  const units = matMul(normed, up.plain, 'relu');
  const backward: Backward = (dy, gradientOf) => {
    const dUnits = matMul(dy, down.transposed(), 'wherePositive', units);
    const dx = normGrad({ x, dy: matMul(dUnits, up.transposed()), carried: dy });
    return [dx, gradientOf(rows, normed, dUnits), gradientOf(rows, units, dy)];
  };
  return [matMul(units, down.plain, 'add', x), backward];
}

export interface Forward {
  /** One row for each position that was asked for. */
  logits: tf.Tensor;
  /** The flat gradient of Σ dLogits · logits. */
  backward(dLogits: tf.Tensor, combine: Combine): tf.Tensor;
}

export function forward({ embedding, layers, head }: Weights, layout: Layout): Forward {
  const { ids } = layout;
  const blocks: Backward[] = [];
  let x = gatherSum({ table: embedding.plain, ids });
  layers.forEach((layer, index) => {
    const isLast = index === layers.length - 1;
    const [attended, throughAttention] = attention(x, layer, layout, isLast);
    const [next, throughMlp] = mlp(attended, layer, isLast ? layout.asked : layout.all);
    blocks.push(throughAttention, throughMlp);
    x = next;
  });
  const hidden = norm({ x });

  const backward = (dLogits: tf.Tensor, combine: Combine): tf.Tensor => {
    const gradientOf: GradientOf = ({ borders }, a, dy, inner = a.shape[1]!) =>
      tf.tidy(() => combine(weightGrad({ a, dy, borders }, { inner })));
    const gradients = [gradientOf(layout.asked, hidden, dLogits)];
    let dy = normGrad({ x, dy: matMul(dLogits, head.transposed()) });
    for (const block of blocks.toReversed()) {
      const [dx, ...own] = tf.tidy(() => block(dy, gradientOf));
      gradients.unshift(...own);
      dy = dx;
    }
    const ofEmbedding = scatterSum({ ids, dy, borders: layout.all.borders }, { words: head.plain.shape[1]! });
    return tf.concat([combine(ofEmbedding), ...gradients], -1);
  };
  return { logits: matMul(hidden, head.plain), backward };
}
