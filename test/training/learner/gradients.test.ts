import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import { LOSSES, lossOptions } from '../../../src/algorithms/losses/registry';
import { withOwnRows } from '../../../src/policies/features/sampler';
import { startBackend } from '../../../src/training/backend';
import { descend, trainable } from '../../../src/training/learner/adam';
import { criticGradient } from '../../../src/training/learner/gradients';
import { criticReference, policyReference } from './autodiff';
import { evaluateAt, gradientOf, LOSS_VARIANTS, raggedProblem, WIDTH } from './fixtures';
import { gap } from './gaps';

const problem = raggedProblem();
const { network, base, batch, advantages, returns } = problem;

async function expectToMatch(reference, prepare, lossName) {
  await startBackend('cpu');
  const expected = tf.tidy(reference);
  for (const backend of ['cpu', 'wasm']) {
    await startBackend(backend);
    const actual = await evaluateAt(network, prepare);
    expect(gap(actual.gradient, expected.gradient), backend).toBeLessThan(1e-4);
    expect(gap(actual[lossName], expected.loss), backend).toBeLessThan(1e-4);
  }
}

describe.each(Object.keys(LOSSES))('%s', (objective) => {
  test.each(Object.entries({ ...LOSS_VARIANTS, constant: { aggregation: 'constant' } }))(
    'matches plain autodiff: %s',
    (_, variant) => {
      const options = lossOptions.parse({ objective, ...variant });
      const prepare = () => gradientOf(batch, advantages, base, options);
      return expectToMatch(() => policyReference(problem, options), prepare, 'loss');
    },
  );
});

test('the critic matches plain autodiff', () =>
  expectToMatch(
    () => criticReference(problem),
    () => criticGradient(batch, returns),
    'criticLoss',
  ));

test('the critic matches finite differences', async () => {
  await startBackend('wasm');
  const targets = returns.filter((_, cell) => batch.turns.mask[cell] === 1);
  const { hidden } = network;
  const loss = (weights) => {
    let total = 0;
    targets.forEach((target, turn) => {
      let value = 0;
      for (let unit = 0; unit < hidden; unit++) {
        let input = 0;
        for (let f = 0; f < WIDTH; f++) input += batch.states[turn * WIDTH + f] * weights[f * hidden + unit];
        value += Math.max(0, input) * weights[WIDTH * hidden + unit];
      }
      total += (value - target) ** 2 / 2;
    });
    return total / targets.length;
  };
  const weights = [...network.weights];
  const slopes = weights.map(
    (weight, index) =>
      (loss(weights.with(index, weight + 1e-7)) - loss(weights.with(index, weight - 1e-7))) / 2e-7,
  );
  const { gradient } = await evaluateAt(network, () => criticGradient(batch, returns));
  expect(gap(gradient, slopes)).toBeLessThan(1e-4);
});

test('compaction changes neither the gradient nor the statistics', async () => {
  await startBackend('wasm');
  const options = lossOptions.parse({});
  const writtenOut = { ...batch, decisions: withOwnRows(batch.decisions) };
  const neverZero = advantages.map((advantage) => advantage || 1e-20);
  const whole = await evaluateAt(network, () => gradientOf(writtenOut, neverZero, base, options));
  const compact = await evaluateAt(network, () => gradientOf(batch, advantages, base, options));
  for (const name of ['gradient', 'loss', 'kl', 'entropy'])
    expect(gap(compact[name], whole[name]), name).toBeLessThan(1e-5);
});

test('a batch with no advantage anywhere has a gradient of exactly 0', async () => {
  await startBackend('wasm');
  const none = advantages.map(() => 0);
  const { gradient } = await evaluateAt(network, () => gradientOf(batch, none, base, lossOptions.parse({})));
  expect(gradient.map(Math.abs)).toEqual(Array(network.weights.length).fill(0));
});

test("descend takes the steps of tfjs's own Adam, and resumes where it stopped", async () => {
  await startBackend('wasm');
  const weights = tf.variable(tf.tensor1d(network.weights));
  const adam = tf.train.adam(0.05, 0.9, 0.999, 1e-8);
  for (let step = 0; step < 6; step++) adam.minimize(() => weights.sub(1).square().sum());

  const descent = { steps: 3, learningRate: 0.05, maxGradientNorm: 1000 };
  const prepare = () => (at) => ({ gradient: at.sub(1).mul(2), report: {} });
  const halfway = await descend(trainable(network), descent, prepare);
  const { state } = await descend(halfway.state, descent, prepare);
  expect(gap(state.network.weights, weights.dataSync())).toBeLessThan(1e-5);
});

test('a long gradient is scaled down to the bound, and reported at its own length', async () => {
  await startBackend('wasm');
  const tiny = { features: ['bias'], hidden: 1, weights: new Float32Array(2) };
  const { state, report } = await descend(
    trainable(tiny),
    { steps: 1, learningRate: 0.1, maxGradientNorm: 1 },
    () => () => ({
      gradient: tf.tensor([3, 4]),
      report: {},
    }),
  );
  expect(report.gradientNorm).toBe(5);
  expect(gap(state.momentum, [0.06, 0.08])).toBeLessThan(1e-6);
});
