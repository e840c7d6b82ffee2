/**
 * One update, three ways: upload, PPO's clipped loss and its gradient, norm clipping, Adam, readback.
 * The lab arranges its batch and works out its statistics on the clock. Its rivals are spared both.
 */
import { grad, jit, nn, numpy as np } from '@jax-js/jax';
import * as tf from '@tensorflow/tfjs';
import { LOSSES, lossOptions } from '../../src/algorithms/losses/registry';
import { withOwnRows } from '../../src/policies/features/sampler';
import { descend, trainable } from '../../src/training/learner/adam';
import { learning } from '../../src/policies/features/learning';
import { wholeBatch, policyGradient } from '../../src/training/learner/gradients';
import { sortMenus, tiled } from './menus';
import type { Problem } from './problems';

/** Resolves to Adam's momentum after a first step, which is a tenth of the gradient. */
export type Update = () => Promise<Float32Array>;

// The norm's bound is never reached, as clipping would hide a gradient of the wrong length.
const DESCENT = { steps: 1, learningRate: 0.01, maxGradientNorm: 1000 };
const LOSS = lossOptions.parse({});

export function compacted({ network, batch, advantages }: Problem): Update {
  const start = trainable(network);
  const settings = { learning, base: network, loss: LOSSES.clipped, options: LOSS };
  return async () => {
    const { state } = await descend(start, DESCENT, () =>
      policyGradient(wholeBatch(batch, settings), advantages, settings),
    );
    return state.momentum;
  };
}

/** The same learner with nothing to compact: every row is written out, and no advantage is quite 0. */
export function lab({ network, batch, advantages }: Problem): Update {
  return compacted({
    network,
    batch: { ...batch, decisions: withOwnRows(batch.decisions) },
    advantages: advantages.map((advantage) => advantage || 1e-20),
  });
}

export function autodiff(problem: Problem): Update {
  const { decisions } = problem.batch;
  const { width } = decisions;
  const sorted = sortMenus(problem, width);
  const start = trainable(problem.network);
  const loss = (weights: tf.Tensor): tf.Tensor => {
    const [input, output] = tf.split(weights.reshape([width + 1, -1]), [width, 1]);
    const gains = sorted.map((menus) => {
      const shape = [menus.decisions, menus.candidates];
      const hidden = tf.matMul(tf.tensor(menus.rows, [menus.chosen.length, width]), input).relu();
      const logProbs = tf.matMul(hidden, output, false, true).reshape(shape).logSoftmax();
      const logProb = logProbs.mul(tf.tensor(menus.chosen, shape)).sum(1);
      const ratio = logProb.sub(tf.tensor(menus.oldLogProb)).exp();
      const advantage = tf.tensor(menus.advantage);
      const clipped = ratio.clipByValue(1 - LOSS.clipLow, 1 + LOSS.clipHigh);
      return tf.minimum(ratio.mul(advantage), clipped.mul(advantage)).sum();
    });
    return gains.reduce((total, gain) => total.add(gain)).div(-decisions.choice.length);
  };
  return async () => {
    const { state } = await descend(start, DESCENT, () => (weights) => ({
      gradient: tf.grad(loss)(weights),
      report: {},
    }));
    return state.momentum;
  };
}

export function jax(problem: Problem): Update {
  const { decisions } = problem.batch;
  const { hidden, weights: given } = problem.network;
  const width = tiled(decisions.width, 8);
  const sorted = sortMenus(problem, width);
  const outputAt = given.length - hidden;
  const widened = new Float32Array((width + 1) * hidden);
  widened.set(given.subarray(0, outputAt));
  widened.set(given.subarray(outputAt), width * hidden);
  const start = trainable({ ...problem.network, weights: widened });

  const loss = (weights: np.Array, inputs: np.Array[][]): np.Array => {
    const gains = inputs.map(([rows, chosen, oldLogProb, advantage]) => {
      const units = nn.relu(np.dot(rows, weights.ref.slice([0, width])));
      const logProbs = nn.logSoftmax(np.dot(units, weights.ref.slice(width)).reshape(chosen.shape));
      const ratio = np.exp(logProbs.mul(chosen).sum(1).sub(oldLogProb));
      const clipped = np.clip(ratio.ref, 1 - LOSS.clipLow, 1 + LOSS.clipHigh);
      return np.minimum(ratio.mul(advantage.ref), clipped.mul(advantage)).sum();
    });
    weights.dispose();
    return gains.reduce((total, gain) => total.add(gain)).div(-decisions.choice.length);
  };
  const step = jit(([weights, momentum, variance]: np.Array[], inputs: np.Array[][]) => {
    const gradient = grad(loss)(weights.ref, inputs);
    const norm = np.sqrt(np.square(gradient.ref).sum());
    const clipped = gradient.div(np.maximum(norm.div(DESCENT.maxGradientNorm), 1));
    const first = momentum.mul(0.9).add(clipped.ref.mul(0.1));
    const second = variance.mul(0.999).add(np.square(clipped).mul(0.001));
    const direction = first.ref.div(np.sqrt(second.ref.div(0.001)).add(1e-8));
    return np.stack([weights.sub(direction.mul(DESCENT.learningRate / 0.1)), first, second]);
  });

  const upload = (values: Float32Array, ...shape: number[]): np.Array =>
    np.array(values as Float32Array<ArrayBuffer>, { shape });
  return async () => {
    const state = [start.network.weights, start.momentum, start.variance];
    const packed = step(
      state.map((values) => upload(values, width + 1, hidden)),
      sorted.map((menus) => [
        upload(menus.rows, menus.chosen.length, width),
        upload(menus.chosen, menus.decisions, menus.candidates),
        upload(menus.oldLogProb, menus.decisions),
        upload(menus.advantage, menus.decisions),
      ]),
    );
    const size = start.momentum.length;
    const momentum = ((await packed.data()) as Float32Array).subarray(size, 2 * size);
    return momentum.copyWithin(outputAt, width * hidden).subarray(0, given.length);
  };
}
