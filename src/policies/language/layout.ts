/** Lays ragged contexts out as the rows of one matrix, with no padding between them. */
import * as tf from '@tensorflow/tfjs';
import { range, sum } from '../../core/math';
import { onGpu, paddedLength } from '../tensors/shapes';
import { ANGLES, type Architecture } from './model';

/** What goes through the model of one context. */
export interface Stretch {
  tokens: ArrayLike<number>;
  /** The positions whose logits are wanted, in order. */
  asked: ArrayLike<number>;
}

/** The rows that attend in a layer. */
export interface Queries {
  angles: tf.Tensor;
  spans: tf.Tensor;
  readers(): tf.Tensor;
  /** Where each part of the rows begins, and where the last ends. A weight's gradient is summed part by part. */
  borders: tf.Tensor;
}

export interface Layout {
  ids: tf.Tensor;
  all: Queries;
  /** The last layer works on these alone. */
  asked: Queries & { rows: tf.Tensor; ofRow(): tf.Tensor };
}

function indices(values: Int32Array, columns: number): tf.Tensor {
  return tf.tensor2d(values, [values.length / columns, columns], 'int32');
}

/** `row` is each query's own, and `firstKey` that of its context. A padding query looks at one key, and none reads it. */
function queriesOf(
  row: Int32Array,
  count: number,
  position: Int32Array,
  firstKey: Int32Array,
): Omit<Queries, 'borders'> {
  const angles = new Float32Array(4 * row.length);
  const spans = new Int32Array(2 * row.length);
  for (let query = 0; query < row.length; query++) {
    const at = query < count ? position[row[query]] : 0;
    for (let part = 0; part < 4; part++) angles[4 * query + part] = ANGLES[4 * at + part];
    spans[2 * query] = query < count ? firstKey[row[query]] : 0;
    spans[2 * query + 1] = at + 1;
  }
  const readers = (): tf.Tensor => {
    const ranges = new Int32Array(2 * position.length);
    let [first, end] = [0, 0];
    for (let key = 0; key < position.length; key++) {
      while (first < count && row[first] < key) first++;
      while (end < count && spans[2 * end] <= key) end++;
      ranges[2 * key] = first;
      ranges[2 * key + 1] = end - first;
    }
    return indices(ranges, 2);
  };
  return { angles: tf.tensor2d(angles, [row.length, 4]), spans: indices(spans, 2), readers };
}

/** On a GPU a sum over rows is split into parts, for threads to share. */
function evenBorders(rows: number): tf.Tensor {
  const parts = onGpu() ? Math.min(256, Math.ceil(rows / 128)) : 1;
  return tf.tensor1d(
    range(parts + 1).map((part) => Math.floor((part * rows) / parts)),
    'int32',
  );
}

/** A part for each context, and empty ones up to a multiple of 4, which a matrix product needs. */
function contextBorders(lengths: number[]): tf.Tensor {
  return tf.tensor1d(
    range(4 * Math.ceil(lengths.length / 4) + 1).map((part) => sum(lengths.slice(0, part))),
    'int32',
  );
}

/** Call inside `tf.tidy`. `askedLength` is the number of rows of logits, padding included. */
export function layOut(
  stretches: Stretch[],
  { words, window }: Architecture,
  askedLength: number,
  byContext = false,
): Layout {
  const length = paddedLength(sum(stretches.map(({ tokens }) => tokens.length)));
  const ids = new Int32Array(length * window).fill(-1);
  const [position, firstKey] = [new Int32Array(length), new Int32Array(length)];
  const askedRows = new Int32Array(askedLength).fill(-1);
  let [row, count] = [0, 0];
  for (const { tokens, asked } of stretches) {
    for (let index = 0; index < asked.length; index++) askedRows[count++] = row + asked[index];
    for (let at = 0; at < tokens.length; at++, row++) {
      for (let back = 0; back < window && back <= at; back++)
        ids[row * window + back] = back * words.length + tokens[at - back];
      position[row] = at;
      firstKey[row] = row - at;
    }
  }
  const ofRow = (): tf.Tensor => {
    const queries = new Int32Array(length).fill(-1);
    for (let query = 0; query < count; query++) queries[askedRows[query]] = query;
    return indices(queries, 1);
  };
  const bordersOf = (rows: number, part: keyof Stretch): tf.Tensor =>
    byContext ? contextBorders(stretches.map((stretch) => stretch[part].length)) : evenBorders(rows);
  return {
    ids: indices(ids, window),
    all: {
      ...queriesOf(new Int32Array(range(length)), row, position, firstKey),
      borders: bordersOf(length, 'tokens'),
    },
    asked: {
      ...queriesOf(askedRows, count, position, firstKey),
      borders: bordersOf(askedLength, 'asked'),
      rows: indices(askedRows, 1),
      ofRow,
    },
  };
}
