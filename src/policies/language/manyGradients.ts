/**
 * The gradients of many sets of slopes on the same contexts. A gradient is linear in its slopes, and within one context
 * the sets are mostly multiples of a few shapes. So each backward pass takes one shape of every context, keeps the
 * contexts' gradients apart, and mixes them into each set's. Fourteen estimators then need about five passes.
 */
import * as tf from '@tensorflow/tfjs';
import { addTo, dot, maximum, range } from '../../core/math';
import type { Contexts } from './contexts';
import { matMul } from './kernels/matMul';
import type { LanguageModel } from './model';
import { prepareByContext } from './pass';

/** What is left of a vector below this share of its length is the rounding of float32 slopes. */
const ROUNDING = 1e-6;

const lengthOf = (vector: Float64Array): number => Math.sqrt(dot(vector, vector));

/** Orthonormal vectors that span the given ones, by Gram and Schmidt's method. */
function basisOf(vectors: Float64Array[]): Float64Array[] {
  const basis: Float64Array[] = [];
  for (const vector of vectors) {
    let rest = vector;
    for (const axis of basis) {
      const along = dot(rest, axis);
      rest = rest.map((value, at) => value - along * axis[at]);
    }
    const length = lengthOf(rest);
    if (length > ROUNDING * lengthOf(vector)) basis.push(rest.map((value) => value / length));
  }
  return basis;
}

function coordinate(vector: Float64Array, axis?: Float64Array): number {
  const along = axis ? dot(vector, axis) : 0;
  return Math.abs(along) > ROUNDING * lengthOf(vector) ? along : 0;
}

/** Adds the gradient of Σ slope · logProb for each set to its total. It reads its results at once, so it is not for a GPU. */
export function addGradients(
  totals: Float32Array[],
  contexts: Contexts,
  model: LanguageModel,
  slopes: Float32Array[],
): void {
  let end = 0;
  const parts = Array.from(contexts.counts, (count) => {
    const start = (end += count) - count;
    const sets = slopes.map((all) => new Float64Array(all.subarray(start, start + count)));
    return { start, sets, basis: basisOf(sets) };
  });
  tf.tidy(() => {
    const { backward, partCount } = prepareByContext(contexts, model);
    for (const shape of range(
      maximum(
        parts.map(({ basis }) => basis.length),
        0,
      ),
    )) {
      const slope = new Float32Array(end);
      for (const { start, basis } of parts) slope.set(basis[shape] ?? [], start);
      const mixes = range(slopes.length)
        .map((set) => ({
          set,
          shares: range(partCount).map((part) =>
            parts[part] ? coordinate(parts[part].sets[set], parts[part].basis[shape]) : 0,
          ),
        }))
        .filter(({ shares }) => shares.some(Boolean));
      const gradients = tf
        .tidy(() => {
          const mix = tf.tensor2d(mixes.map(({ shares }) => shares));
          return backward(tf.tensor1d(slope), (apart) => matMul(mix, apart));
        })
        .dataSync<'float32'>();
      mixes.forEach(({ set }, row) => addTo(totals[set], gradients.subarray(row * model.weights.length)));
    }
  });
}
