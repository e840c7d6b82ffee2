/**
 * An update in shards of whole rollouts. The shards depend on the batch alone and are summed in their order,
 * so the result is the same whoever works each one out.
 */
import * as tf from '@tensorflow/tfjs';
import type { LossOptions } from '../../algorithms/losses/options';
import { runStarts } from '../../algorithms/losses/segments';
import { addTo, joined, sum } from '../../core/math';
import type { Descent, Model } from '../../policies/contract';
import { onGpu, paddedLength } from '../../policies/tensors/shapes';
import type { Registry } from '../registry';
import { combined, descend, type Descended, type Trainable } from './adam';
import {
  lossSettingsOf,
  policyGradient,
  sliceMinibatch,
  type LossSettings,
  type Minibatch,
  type PolicyStatistic,
} from './gradients';

export interface ShardJob {
  shards: Minibatch[];
  /** One for each cell of the whole batch. */
  advantages: Float32Array;
  weights: Float32Array;
  base: Model;
  options: LossOptions;
}

/** Per decision: its log-probability at the last step that it took part in, and 0 where the loss clipped it there. */
export type StepTrace = Record<'last' | 'kept', Float32Array>;

export interface ShardGradient extends StepTrace {
  gradient: Float32Array;
  report: Record<PolicyStatistic, number>;
}

export function joinTraces(traces: StepTrace[]): StepTrace {
  return { last: joined(traces.map(({ last }) => last)), kept: joined(traces.map(({ kept }) => kept)) };
}

/** On wasm a shard's activations should stay in the cache. A GPU needs far more to be busy. */
const decisionsPerShard = (): number => (onGpu() ? 16_384 : 500);

/** Shards of about equal size, and an even number of them if more than one, so that two cores finish together. */
export function shardsOf(minibatch: Minibatch, settings: LossSettings): Minibatch[] {
  const wanted = minibatch.total / decisionsPerShard();
  const count = wanted <= 1 ? 1 : 2 * Math.ceil(wanted / 2);
  const borders = [0];
  for (const start of runStarts(minibatch.rollout))
    if (start * count >= borders.length * minibatch.total || start === minibatch.total) borders.push(start);
  return borders.slice(1).map((end, index) => sliceMinibatch(minibatch, settings, borders[index], end));
}

export async function shardGradients(job: ShardJob, registry?: Registry): Promise<ShardGradient[]> {
  const settings = await lossSettingsOf(job.base, job.options, registry);
  const results: ShardGradient[] = [];
  for (const shard of job.shards) {
    let names: string[] = [];
    const tensors = tf.tidy(() => {
      const { gradient, logProb, kept, report } = policyGradient(
        shard,
        job.advantages,
        settings,
      )(tf.tensor1d(job.weights));
      names = Object.keys(report);
      return [gradient, logProb, kept, tf.stack(Object.values(report))];
    });
    const [gradient, logProb, kept, report] = await Promise.all(
      tensors.map((tensor) => tensor.data<'float32'>()),
    ).finally(() => tf.dispose(tensors));
    results.push({
      gradient,
      last: logProb.subarray(0, shard.cell.length),
      kept: Float32Array.from(kept.subarray(0, shard.cell.length)),
      report: Object.fromEntries(
        names.map((name, index) => [name, report[index]]),
      ) as ShardGradient['report'],
    });
  }
  return results;
}

export function sumGradients(parts: ShardGradient[]): Float32Array {
  const total = new Float32Array(parts[0].gradient.length);
  for (const { gradient } of parts) addTo(total, gradient);
  return total;
}

/** The trace is of an update in shards. */
export type Stepped = Omit<Descended<PolicyStatistic>, 'details'> & { trace?: StepTrace };

/** One Adam step on a GPU. The shards' gradients are added up there, so only the result is read back. */
export async function descendOnDevice(
  state: Trainable,
  descent: Descent,
  shards: Minibatch[],
  gradientOf: (shard: Minibatch) => ReturnType<typeof policyGradient>,
): Promise<Stepped> {
  const { details, ...moved } = await descend(state, { ...descent, steps: 1 }, () => (weights) => {
    const parts = shards.map((shard) => tf.tidy(() => gradientOf(shard)(weights)));
    const total = (tensors: tf.Tensor[]): tf.Tensor => tensors.reduce((sum, tensor) => sum.add(tensor));
    return {
      gradient: total(parts.map(({ gradient }) => gradient)),
      report: combined(
        parts.map(({ report }) => report),
        total,
      ),
      details: tf.concat(parts.flatMap(({ logProb, kept }) => [logProb, kept])),
    };
  });
  let end = 0;
  const traces = shards.map(({ cell: { length } }) => {
    const next = (): Float32Array => details.subarray(end, (end += paddedLength(length))).subarray(0, length);
    return { last: next(), kept: next() };
  });
  return { ...moved, trace: joinTraces(traces) };
}

/** One Adam step on the sum of gradients that have been worked out already. */
export async function descendOnShards(
  state: Trainable,
  descent: Descent,
  parts: ShardGradient[],
): Promise<Stepped> {
  const moved = await descend(state, { ...descent, steps: 1 }, () => () => ({
    gradient: tf.tensor1d(sumGradients(parts)),
    report: {},
  }));
  return {
    state: moved.state,
    report: {
      ...combined(
        parts.map(({ report }) => report),
        sum,
      ),
      gradientNorm: moved.report.gradientNorm,
    },
    trace: joinTraces(parts),
  };
}
