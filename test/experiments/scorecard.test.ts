import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { medianRollouts, rolloutsToTarget } from '../../src/experiments/race';
import { isOracle } from '../../src/experiments/truth/entrants';
import { marginOf } from '../../src/experiments/truth/measures';
import { scorecardOf, describeLeaders } from '../../src/experiments/truth/scorecard';
import { runTrial } from '../../src/experiments/truth/trial';
import { Forker, loadObjective } from '../../src/experiments/truth/trueCredit';
import { mean, range } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { startBackend } from '../../src/training/backend';
import { initialCheckpoint } from '../../src/training/basePolicy';
import { trainingSpecs } from '../../src/training/specs';
import { presetConfig } from '../../src/training/presets';
import { Runner } from '../../src/rollouts/runner';
import { near } from '../near';

beforeAll(() => startBackend('wasm'));

async function setupOf(preset, changes = {}) {
  const config = presetConfig(preset, changes);
  const runner = await Runner.load({ config });
  const checkpoint = await initialCheckpoint(runner);
  const [spec] = trainingSpecs(config, checkpoint);
  return {
    runner,
    objective: await loadObjective({ config }, 'task'),
    spec,
    networks: { policy: checkpoint.base },
  };
}

async function cardOf(setup, count, estimators) {
  const trials = [];
  for (const number of range(count)) trials.push(await runTrial(setup, number, estimators));
  const card = scorecardOf(trials, isOracle);
  return { ...card, of: Object.fromEntries(card.rows.map((row) => [row.estimator, row])) };
}

test('the measures have their values by hand', () => {
  const turns = [1, -1, 1, 0].map((credit) => ({ truth: { credit, error: 0 } }));
  const scored = (gradient, advantages) => ({ gradient: Float32Array.from(gradient), advantages });
  const trial = (noise) => ({
    scored: {
      slanted: scored([3, 4], [2, -2, 0, -1]),
      noisy: scored([2, noise], [5, -5, 5, 0]),
      'true-credit': scored([1, 0], [1, -1, 1, 0]),
    },
    reference: Float32Array.of(1, 0),
    turns,
    groups: 8,
    rollouts: 64,
    referenceRollouts: 0,
  });
  const card = scorecardOf([1, -1, 1, -1].map(trial), (name) => name === 'true-credit');
  const { slanted, noisy } = Object.fromEntries(card.rows.map((row) => [row.estimator, row]));
  expect(slanted.batchCosine.value).toBeCloseTo(0.6);
  expect(slanted.bias.value).toBeCloseTo(0.4);
  expect(slanted.variance.value).toBeCloseTo(0);
  expect(slanted.agreement.value).toBeCloseTo(2.5 / 3);
  expect(slanted.creditError.value).toBeCloseTo(Math.sqrt(1 - 4 ** 2 / (9 * 3)));
  expect(noisy.batchCosine.value).toBeCloseTo(2 / Math.sqrt(5));
  expect(noisy.creditError.value).toBeCloseTo(0);
  // tr Cov = 4/3, and |E g|² is estimated as 4 − (4/3)/4. It is scaled from a batch to one group.
  expect(noisy.variance.value).toBeCloseTo((8 * (4 / 3)) / (11 / 3));
  expect(card.leaders).toMatchObject({ batchCosine: ['noisy'], variance: ['slanted'] });
  expect(card).toMatchObject({ measuredTurns: 16, clearTurns: 12, rollouts: 256 });

  // With the cosines 0, 1, 0 and 1, the error is that of their mean: √(1/3) / √4.
  const mixed = [0, 1, 0, 1].map((along) => ({
    ...trial(0),
    scored: { swaying: scored([along, 1 - along], [1, -1, 1, 0]) },
  }));
  const [{ batchCosine }] = scorecardOf(mixed, () => false).rows;
  expect([batchCosine.value, batchCosine.error]).toEqual(near([0.5, Math.sqrt(1 / 12)]));
});

test('on the lake, estimators that differ by a factor tie, and no tensor leaks', async () => {
  const setup = await setupOf('cod-lake', { 'sequence.tasks': 1, 'evaluation.tasks': 0 });
  const before = tf.memory().numTensors;
  const { of, leaders } = await cardOf(setup, 6, ['rloo', 'dr-grpo']);
  expect(tf.memory().numTensors).toBe(before);
  expect(of.rloo.batchCosine.value).toBeCloseTo(of['dr-grpo'].batchCosine.value, 4);
  expect(of.rloo.batchCosine.value).toBeGreaterThan(0.3);
  expect(describeLeaders(leaders.batchCosine.toSorted(), 'it')).toBe(
    'dr-grpo and rloo share the lead on it.',
  );
});

test('a discount that hides the key shows as bias, and noise as variance', async () => {
  const changes = {
    'credit.estimator': 'spa',
    'credit.gamma': 0.3,
    'credit.scaleByStd': false,
    'keyDoor.delay': 2,
    'keyDoor.noise': 0.3,
  };
  const { of } = await cardOf(await setupOf('probe-key-door', changes), 24, ['spa', 'rloo', 'true-credit']);
  expect(of['true-credit'].creditError.value).toBeLessThan(1e-3);
  expect(Math.abs(of.rloo.bias.value)).toBeLessThan(0.03);
  expect(of.rloo.variance.value).toBeGreaterThan(3 * of['true-credit'].variance.value);
  // The gradient that is left is so small that noise may hide it altogether.
  expect(of.spa.batchCosine.value).toBeLessThan(of.rloo.batchCosine.value - 0.3);
});

describe.each([
  ['probe-chores', { 'chores.horizon': 5, 'chores.delay': 2 }],
  ['probe-key-door', { 'keyDoor.delay': 2, 'keyDoor.noise': 0.2 }],
  ['probe-locks', { 'locks.locks': 2, 'locks.horizon': 6 }],
  ['probe-dead-tail', { 'deadTail.horizon': 5, 'deadTail.every': 2 }],
])('%s', (preset, changes) => {
  test('exact true credit agrees with forks', async () => {
    const { objective, spec, networks } = await setupOf(preset, changes);
    const forker = await Forker.of(objective, spec, networks);
    const covered = [];
    for (const [rollout, played] of forker.played.entries()) {
      for (const turn of turnsOf(played).keys()) {
        const [exact, forked] = [await forker.measure(rollout, turn), await forker.fork(rollout, turn, 400)];
        expect(exact.forks).toBe(0);
        expect(Math.abs(exact.credit - forked.credit)).toBeLessThan(4 * forked.error + 1e-9);
        expect(Math.abs(exact.v - forked.v)).toBeLessThan(0.12);
        covered.push(Number(Math.abs(exact.credit - forked.credit) <= marginOf(forked) + 1e-9));
      }
    }
    expect(mean(covered)).toBeGreaterThan(0.85);
  });
});

test('VinePPO approaches true credit as its forks grow', async () => {
  const errors = [];
  for (const forks of [1, 8, 64]) {
    const changes = {
      'locks.locks': 2,
      'locks.horizon': 6,
      'credit.estimator': 'vine',
      'credit.forks': forks,
    };
    errors.push((await cardOf(await setupOf('probe-locks', changes), 3, ['vine'])).of.vine.creditError.value);
  }
  expect(errors[1]).toBeLessThan(0.8 * errors[0]);
  expect(errors[2]).toBeLessThan(0.5 * errors[1]);
  expect(errors[2]).toBeLessThan(0.35);
});

test('rollouts to a target count the batches that made the policy, and a run that never gets there is the slowest', () => {
  const history = [0.2, 0.5, 0.85].map((expectedReward, index) => ({
    rollouts: 16 * (index + 1),
    metrics: { expectedReward },
  }));
  const run = { config: presetConfig('probe-locks'), history };
  expect([0.1, 0.8, 0.9].map((target) => rolloutsToTarget(run, target))).toEqual([0, 32, null]);
  expect([medianRollouts([10, null, 30]), medianRollouts([10, null])]).toEqual([30, null]);
});

test('where no reward is exact, a target takes five batches in a row, and one lucky batch does not reach it', () => {
  const history = [0, 1, 0, 0, 0.5, 0.5, 1, 1, 1].map((reward, index) => ({
    reward,
    rollouts: 10 * (index + 1),
    metrics: {},
  }));
  // The means of five are 0.3, 0.4, 0.4, 0.6 and 0.8, from the fifth batch on.
  expect([0.25, 0.55, 0.9].map((target) => rolloutsToTarget({ history }, target))).toEqual([50, 80, null]);
});
