/**
 * Weights and Adam's moments are plain arrays, so that a checkpoint outlives its device. On a GPU, the tensor that an
 * array was read from or uploaded to is kept, and the next update goes on from that. The arrays are never changed.
 */
import * as tf from '@tensorflow/tfjs';
import { cached } from '../../core/lists';
import { onGpu } from './shapes';

/** A policy's and a critic's weights and moments, before and after a step, and the base model. */
const MOST_KEPT = 13;

/** By backend, with the longest unused first. */
const kept = new WeakMap<tf.KernelBackend, Map<Float32Array, tf.Tensor>>();

/** Takes over a tensor that holds these values. */
export function keepResident(values: Float32Array, tensor: tf.Tensor): void {
  const tensors = cached(kept, tf.backend(), () => new Map());
  tensors.delete(values);
  tensors.set(values, tf.keep(tensor));
  if (tensors.size <= MOST_KEPT) return;
  const [[oldest, its]] = tensors;
  tensors.delete(oldest);
  its.dispose();
}

/** The values as a tensor, with no upload if they are on the GPU already. Call inside `tf.tidy`. */
export function resident(values: Float32Array): tf.Tensor {
  if (!onGpu()) return tf.tensor1d(values);
  const tensor = kept.get(tf.backend())?.get(values) ?? tf.tensor1d(values);
  keepResident(values, tensor);
  return tensor.clone();
}
