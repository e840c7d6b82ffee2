/** Counts what training asks of a WebGPU device. The counts are the same on any adapter. */
import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { maximum, sum } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import type { Changes } from '../../src/training/config/edit';
import { updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import { presetConfig } from '../../src/training/presets';

type Work = Record<'dispatches' | 'readbacks' | 'uploadsOfWeights', number>;

export interface Counted {
  /** The batch plays in lock-step, so these are the turns and the tokens of its longest rollout. */
  turns: number;
  tokens: number;
  sampling: Work;
  /** With its sampling. */
  update: Work;
}

/** Calls `notice` before each call of a method, until the result is called. */
function watch<Owner extends object>(
  owner: Owner,
  method: keyof Owner,
  notice: (...args: never[]) => void,
): () => void {
  const original = owner[method] as (...args: never[]) => unknown;
  const watched = function (this: unknown, ...args: never[]): unknown {
    notice(...args);
    return original.apply(this, args);
  };
  Object.assign(owner, { [method]: watched });
  return () => Object.assign(owner, { [method]: original });
}

/** The second update of `lm-cod-lake`, as the first uploads the weights. Start the WebGPU backend first. */
export async function countUpdate(changes: Changes = {}): Promise<Counted> {
  const policy = await LocalPolicy.open({ config: presetConfig('lm-cod-lake', changes) });
  const loop = updates(policy);
  await loop.next();

  const update: Work = { dispatches: 0, readbacks: 0, uploadsOfWeights: 0 };
  let sampled: Omit<Counted, 'update'> | undefined;
  const play = policy.play.bind(policy);
  policy.play = async (specs) => {
    const batch = await play(
      specs,
      specs.map(({ id }) => id),
    );
    const rollouts = batch.shown.flatMap((group) => group!.rollouts).map(turnsOf);
    const turns = maximum(rollouts.map(({ length }) => length));
    const tokens = maximum(rollouts.map((own) => sum(own.map((turn) => turn.tokens))));
    sampled = { turns, tokens, sampling: { ...update } };
    return { ...batch, shown: batch.shown.map(() => undefined) };
  };
  // Whatever is as long as the weights and goes from the host to the device: weights, moments or a gradient.
  const { byteLength } = policy.networks.policy.weights;
  const { device } = tf.backend() as WebGPUBackend;
  const undo = [
    watch(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', () => update.dispatches++),
    watch(GPUBuffer.prototype, 'mapAsync', () => update.readbacks++),
    watch(device.queue, 'writeBuffer', (_: GPUBuffer, __: number, data: ArrayBufferView) => {
      if (data.byteLength === byteLength) update.uploadsOfWeights++;
    }),
    watch(device, 'createBuffer', ({ size, mappedAtCreation }: GPUBufferDescriptor) => {
      if (mappedAtCreation && size === byteLength) update.uploadsOfWeights++;
    }),
  ];
  await loop.next().finally(() => undo.forEach((restore) => restore()));
  return { ...sampled!, update };
}
