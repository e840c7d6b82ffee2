/**
 * An update in shards of whole rollouts. The shards depend on the batch alone and are summed in their order,
 * so the result is the same whoever works each one out.
 */
import * as tf from '@tensorflow/tfjs';
import type { LossOptions } from '../../algorithms/losses/options';
import { runStarts } from '../../algorithms/losses/segments';
import { joined, sum } from '../../core/math';
import type { Descent, Model } from '../../policies/contract';
import { onGpu } from '../../policies/tensors/shapes';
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

export interface ShardGradient {
  gradient: Float32Array;
  report: Record<PolicyStatistic, number>;
  logProb: Float32Array;
  kept: Float32Array;
}

/** Per decision: its log-probability at the last step that it took part in, and 0 where the loss clipped it there. */
export type StepTrace = Record<'last' | 'kept', Float32Array>;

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
      logProb: logProb.subarray(0, shard.cell.length),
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
  for (const { gradient } of parts) for (let at = 0; at < total.length; at++) total[at] += gradient[at];
  return total;
}

/** One Adam step on the sum of the shards' gradients. */
export async function descendOnShards(
  state: Trainable,
  descent: Descent,
  parts: ShardGradient[],
): Promise<Descended<PolicyStatistic> & { trace: StepTrace }> {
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
    trace: { last: joined(parts.map(({ logProb }) => logProb)), kept: joined(parts.map(({ kept }) => kept)) },
  };
}
