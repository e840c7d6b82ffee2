import * as tf from '@tensorflow/tfjs';
import { maximum } from '../../core/math';

/** Runs of neighbouring decisions, such as turns. */
export interface Segments {
  /** Each decision gets the sum over its run. */
  sum(values: tf.Tensor): tf.Tensor;
  /** Per decision, its run's length. */
  size: tf.Tensor;
}

/** Where each run of equal ids starts, and one past the end. */
export function runStarts(ids: ArrayLike<number>): number[] {
  const starts: number[] = [];
  for (let index = 0; index < ids.length; index++) if (ids[index] !== ids[index - 1]) starts.push(index);
  return [...starts, ids.length];
}

/** `roomFor` rounds each length up, for values that are padded with zeros in the same way. */
export function segmentsOf(ids: ArrayLike<number>, roomFor = (length: number): number => length): Segments {
  const starts = runStarts(ids);
  const sizes = starts.slice(1).map((end, run) => end - starts[run]);
  const [runs, longest] = [roomFor(sizes.length), roomFor(maximum(sizes, 1))];
  const members = new Int32Array(runs * longest).fill(ids.length);
  const owner = new Int32Array(roomFor(ids.length));
  sizes.forEach((size, run) => {
    for (let member = 0; member < size; member++) members[run * longest + member] = starts[run] + member;
    owner.fill(run, starts[run], starts[run + 1]);
  });
  return {
    // Gathers alone, which every backend does in a fixed order. A short run is padded with the 0 past the end.
    sum: (values) =>
      values
        .pad([[0, 1]])
        .gather(tf.tensor(members, [runs, longest]))
        .sum(1)
        .gather(owner),
    size: tf.tensor1d(new Float32Array(owner).map((run) => sizes[run])),
  };
}
