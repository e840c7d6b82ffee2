import * as tf from '@tensorflow/tfjs';
import { maximum } from '../../core/math';

/** Runs of neighbouring decisions, such as turns. Sums use gathers alone, which every backend does in a fixed order. */
export interface Segments {
  /** [segment, longest]: the decisions of each run, padded with the index one past the last. */
  members: tf.Tensor;
  /** Per decision: its run, and that run's length. */
  owner: tf.Tensor;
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
    members: tf.tensor(members, [runs, longest]),
    owner: tf.tensor1d(owner),
    size: tf.tensor1d(new Float32Array(owner).map((run) => sizes[run])),
  };
}

/** Each decision gets the sum over its run. */
export function segmentSum(values: tf.Tensor, { members, owner }: Segments): tf.Tensor {
  return values
    .pad([[0, 1]])
    .gather(members)
    .sum(1)
    .gather(owner);
}

export function segmentMean(values: tf.Tensor, segments: Segments): tf.Tensor {
  return segmentSum(values, segments).div(segments.size);
}
