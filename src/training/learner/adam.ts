import * as tf from '@tensorflow/tfjs';
import { range } from '../../core/math';
import type { Descent, Model } from '../../policies/contract';
import { keepResident, resident } from '../../policies/tensors/resident';
import { onGpu } from '../../policies/tensors/shapes';

/** A model with its optimiser state. A GPU keeps its own copy, and this one lets a checkpoint resume on any device. */
export interface Trainable<M extends Model = Model> {
  network: M;
  momentum: Float32Array;
  variance: Float32Array;
  steps: number;
}

export function trainable<M extends Model>(network: M): Trainable<M> {
  const zeros = (): Float32Array => new Float32Array(network.weights.length);
  return { network, momentum: zeros(), variance: zeros(), steps: 0 };
}

/** The report is the mean over the steps. */
export interface Descended<Name extends string, M extends Model = Model> {
  state: Trainable<M>;
  report: Record<Name | 'gradientNorm', number>;
  /** Of the last step. */
  details: Float32Array;
}

/** The loss's gradient at some weights, any scalars to report, and any other numbers to read back with them. */
export type GradientAt<Name extends string, More = object> = (
  weights: tf.Tensor,
) => { gradient: tf.Tensor; report: Record<Name, tf.Tensor>; details?: tf.Tensor } & More;

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-8;

/** Takes Adam steps on one batch, with one readback. */
export async function descend<Name extends string, M extends Model>(
  state: Trainable<M>,
  { steps, learningRate, maxGradientNorm }: Descent,
  prepare: () => GradientAt<Name>,
): Promise<Descended<Name, M>> {
  let names: string[] = [];
  const [packed, ...moved] = tf.tidy(() => {
    const gradientAt = prepare();
    let [weights, momentum, variance] = [state.network.weights, state.momentum, state.variance].map(resident);
    let [totals, lastDetails]: tf.Tensor[] = [tf.scalar(0)];
    for (let step = state.steps + 1; step <= state.steps + steps; step++) {
      [weights, momentum, variance, totals, lastDetails] = tf.tidy(() => {
        const { gradient, report, details } = gradientAt(weights);
        const gradientNorm = gradient.square().sum().sqrt();
        const clipped = gradient.div(gradientNorm.div(maxGradientNorm).maximum(1));
        const first = momentum.mul(BETA_1).add(clipped.mul(1 - BETA_1));
        const second = variance.mul(BETA_2).add(clipped.square().mul(1 - BETA_2));
        const direction = first.div(
          second
            .div(1 - BETA_2 ** step)
            .sqrt()
            .add(EPSILON),
        );
        const scalars = { ...report, gradientNorm };
        names = Object.keys(scalars);
        const next = weights.sub(direction.mul(learningRate / (1 - BETA_1 ** step)));
        return [
          next,
          first,
          second,
          totals.add(tf.stack(Object.values(scalars))),
          ...(details ? [details] : []),
        ];
      });
    }
    const all = [weights, momentum, variance, totals.div(steps), lastDetails].filter(Boolean);
    return [tf.concat(all), ...(onGpu() ? [weights, momentum, variance] : [])];
  });
  const size = state.momentum.length;
  // Their arrays are filled by the readback. If that fails, nobody will ask for them again.
  const parts = range(3).map(() => new Float32Array(size));
  moved.forEach((tensor, index) => keepResident(parts[index], tensor));
  const values = await packed.data<'float32'>().finally(() => packed.dispose());
  const detailsAt = 3 * size + names.length;
  for (let at = 0; at < detailsAt; at++)
    if (!Number.isFinite(values[at]))
      throw new Error('The loss or its gradient became NaN or infinite. Try a lower learning rate.');

  const [weights, momentum, variance] = parts;
  parts.forEach((part, index) => part.set(values.subarray(index * size, (index + 1) * size)));
  return {
    state: { network: { ...state.network, weights }, momentum, variance, steps: state.steps + steps },
    details: values.subarray(detailsAt),
    report: Object.fromEntries(names.map((name, index) => [name, values[3 * size + index]])) as never,
  };
}

/** Reports with the same names, combined name by name. */
export function combined<Name extends string, Value>(
  reports: Record<Name, Value>[],
  combine: (values: Value[]) => Value,
): Record<Name, Value> {
  const names = Object.keys(reports[0]) as Name[];
  return Object.fromEntries(
    names.map((name) => [name, combine(reports.map((report) => report[name]))]),
  ) as never;
}
