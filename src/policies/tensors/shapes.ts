import * as tf from '@tensorflow/tfjs';

export function onGpu(): boolean {
  return tf.getBackend() === 'webgpu';
}

/** The next of 4, 8 … 32, 40, 48, 56, 64, 80…: four sizes to each doubling, so soon at most a quarter more. */
function bucket(length: number): number {
  const step = 2 ** Math.max(2, Math.floor(Math.log2(length)) - 2);
  return step * Math.ceil(length / step);
}

/**
 * The length to give a tensor whose content varies from batch to batch. On WebGPU tfjs keeps freed
 * buffers by exact size and compiles some shaders by shape, so free lengths would pile up both.
 */
export function paddedLength(length: number): number {
  return onGpu() ? bucket(length) : length;
}

/** The values, then zeros up to `length`. */
export function padded<Values extends Float32Array | Int32Array>(values: Values, length: number): Values {
  if (values.length === length) return values;
  const longer = new (values.constructor as new (length: number) => Values)(length);
  longer.set(values);
  return longer;
}

/** One number for each cell of a batch's turns. */
export type PerCell = Float32Array | tf.Tensor;

/** The values at the given cells, then zeros up to the padded length. Values that are on a GPU stay there. */
export function pick(values: PerCell, cells: Int32Array): tf.Tensor {
  if (!onGpu()) {
    const known = values instanceof tf.Tensor ? values.dataSync() : values;
    const picked = new Float32Array(cells.length);
    for (let index = 0; index < cells.length; index++) picked[index] = known[cells[index]];
    return tf.tensor1d(picked);
  }
  const withZero = tf.pad(values, [[0, 1]]);
  const indices = new Int32Array(bucket(cells.length)).fill(withZero.size - 1);
  indices.set(cells);
  return withZero.gather(tf.tensor1d(indices));
}
