import * as tf from '@tensorflow/tfjs';
import type { Descent, Model } from '../../policies/contract';

/** A model with its optimiser state. It lives on the CPU, so a checkpoint resumes exactly on any device. */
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
}

/** The loss's gradient at some weights, and any scalars to report. */
export type GradientAt<Name extends string, More = object> = (
  weights: tf.Tensor,
) => { gradient: tf.Tensor; report: Record<Name, tf.Tensor> } & More;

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
  const packed = tf.tidy(() => {
    const gradientAt = prepare();
    let weights: tf.Tensor = tf.tensor1d(state.network.weights);
    let momentum = tf.tensor(state.momentum, weights.shape);
    let variance = tf.tensor(state.variance, weights.shape);
    let totals: tf.Tensor = tf.scalar(0);
    for (let step = state.steps + 1; step <= state.steps + steps; step++) {
      [weights, momentum, variance, totals] = tf.tidy(() => {
        const { gradient, report } = gradientAt(weights);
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
        const moved = weights.sub(direction.mul(learningRate / (1 - BETA_1 ** step)));
        return [moved, first, second, totals.add(tf.stack(Object.values(scalars)))];
      });
    }
    return tf.concat([weights, momentum, variance, totals.div(steps)].map((tensor) => tensor.flatten()));
  });
  const values = await packed.data<'float32'>().finally(() => packed.dispose());
  if (!values.every(Number.isFinite)) {
    throw new Error('The loss or its gradient became NaN or infinite. Try a lower learning rate.');
  }

  const size = state.momentum.length;
  const part = (index: number): Float32Array => values.slice(index * size, (index + 1) * size);
  return {
    state: {
      network: { ...state.network, weights: part(0) },
      momentum: part(1),
      variance: part(2),
      steps: state.steps + steps,
    },
    report: Object.fromEntries(names.map((name, index) => [name, values[3 * size + index]])) as never,
  };
}

/** Reports with the same names, combined name by name. */
export function combined<Name extends string>(
  reports: Record<Name, number>[],
  combine: (values: number[]) => number,
): Record<Name, number> {
  const names = Object.keys(reports[0]) as Name[];
  return Object.fromEntries(
    names.map((name) => [name, combine(reports.map((report) => report[name]))]),
  ) as never;
}
