import * as tf from '@tensorflow/tfjs';

export function onGpu(): boolean {
  return tf.getBackend() === 'webgpu';
}

/** The next of 64, 80, 96, 112, 128, 160…: four sizes to each doubling, so at most a quarter more. */
export function bucket(length: number): number {
  const step = 2 ** Math.max(4, Math.floor(Math.log2(length)) - 2);
  return Math.max(64, step * Math.ceil(length / step));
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
