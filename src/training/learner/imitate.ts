import * as tf from '@tensorflow/tfjs';
import type { Decisions, Descent, Learning } from '../../policies/contract';
import { descend, type Descended, type Trainable } from './adam';

/** loss = −mean log π(the recorded choice) */
export function imitate(
  learning: Learning,
  state: Trainable,
  examples: Decisions,
  descent: Descent,
): Promise<Descended<'loss'>> {
  const count = examples.logProb.length;
  return descend(state, descent, () => {
    const pass = learning.prepare(examples, state.network, {});
    return (weights) => {
      const { logProb, backward } = pass(weights);
      return { gradient: backward(tf.fill([count], -1 / count)), report: { loss: logProb.mean().neg() } };
    };
  });
}
