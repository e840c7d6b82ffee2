/** The agreement checks, for a browser to load. */
import * as tf from '@tensorflow/tfjs';
import { startWorkerBackend } from '../../../src/workers/backend';
import { byAutodiff, byKernels, problemOf, SIZES, turnsByDecoder } from '../../policies/language/cases';
import { MEASURES } from './agreement';

export { estimatorGaps, lossGaps } from '../../algorithms/vectors';
export { countUpdate } from '../../../bench/language/count';
export { holdings, languageUpdates, residues } from './agreement';

export const transformerByKernels = (size) => byKernels(problemOf(SIZES[size]));
export const transformerByAutodiff = (size) => byAutodiff(problemOf(SIZES[size]));

export const turnsByDecoderOf = (size) => turnsByDecoder(problemOf(SIZES[size]));

export const measure = (name) => MEASURES[name]();

export async function use(backend) {
  await startWorkerBackend(backend);
  if (backend === 'webgpu') {
    // Otherwise small tensors never reach the GPU.
    tf.env().set('WEBGPU_CPU_FORWARD', false);
    tf.backend().device.addEventListener('uncapturederror', ({ error }) => console.error(error.message));
  }
  return tf.getBackend();
}
