import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { lossShares } from '../../src/algorithms/losses/aggregation';
import { klPenalty } from '../../src/algorithms/losses/kl';
import { LOSSES, lossOptions } from '../../src/algorithms/losses/registry';
import { segmentsOf } from '../../src/algorithms/losses/segments';
import { startBackend } from '../../src/training/backend';
import { near } from '../near';

beforeAll(() => startBackend('wasm'));

const dot = (a, b) => [...a].reduce((total, value, index) => total + value * b[index], 0);

function evaluate(options, ratios, advantages, turns = ratios.map((_, index) => index), rollouts = turns) {
  const decisions = {
    logRatio: tf.tensor1d(ratios.map(Math.log)),
    advantage: tf.tensor1d(advantages),
    turns: () => segmentsOf(turns),
    rollouts: () => segmentsOf(rollouts),
  };
  const { value, slope } = LOSSES[options.objective].objective(decisions, lossOptions.parse(options));
  return { value: [...value.dataSync()], slope: [...slope.dataSync()] };
}

describe('objectives', () => {
  const ratios = [1.1, 1.5, 0.5, 0.9, 1.5, 0.5];
  const signs = [2, 2, 2, -2, -2, -2];

  test('the clipped ratio stops only a move that has gone far enough in the wanted direction', () => {
    const { value, slope } = evaluate({ objective: 'clipped' }, ratios, signs);
    expect(value).toEqual(near([2.2, 2.4, 1, -1.8, -3, -1.6]));
    expect(slope).toEqual(near([2.2, 0, 1, -1.8, -3, 0]));
  });

  test('REC-OneSide-NoIS has the same mask and no ratio', () => {
    expect(evaluate({ objective: 'rec-oneside' }, ratios, signs).slope).toEqual(near([2, 0, 2, -2, -2, 0]));
  });

  test('the dual clip caps a bad action', () => {
    expect(evaluate({ objective: 'clipped', dualClip: 3 }, [4, 2], [-1, -1])).toEqual({
      value: near([-3, -2]),
      slope: near([0, -2]),
    });
  });

  test("a turn's ratio is the product over its decisions", () => {
    expect(evaluate({ objective: 'step-clipped' }, [1.1, 1.1, 1.1], [1, 1, 1], [0, 0, 1]).slope).toEqual(
      near([0, 0, 1.1]),
    );
  });

  test("GSPO's ratio is the geometric mean, with its own tight range", () => {
    expect(evaluate({ objective: 'gspo' }, [2, 0.5, 1.001], [1, 1, 1], [0, 0, 1]).slope).toEqual(
      near([1, 1, 0]),
    );
  });

  test.each(Object.keys(LOSSES))('on fresh samples, %s is the plain policy gradient', (objective) => {
    expect(evaluate({ objective }, [1, 1, 1], [0.5, 0.5, -2], [0, 0, 1]).slope).toEqual(near([0.5, 0.5, -2]));
  });

  // CISPO's weight is held constant, so its slope is not its value's.
  test.each(Object.keys(LOSSES).filter((name) => name !== 'cispo'))(
    'the slope of %s matches finite differences of its value',
    (objective) => {
      const options = { objective, sequenceClipLow: 0.2, sequenceClipHigh: 0.2 };
      const [start, advantages] = [
        [1.05, 0.97, 1.08, 0.93, 1.04],
        [1, 1, 1, -2, -2],
      ];
      const [turns, rollouts] = [
        [0, 0, 1, 2, 2],
        [0, 0, 0, 1, 1],
      ];
      const shares = lossShares(rollouts, 1, LOSSES[options.objective].aggregation ?? 'token-mean');
      const at = (index, step) => {
        const moved = start.with(index, start[index] * Math.exp(step));
        return dot(shares, evaluate(options, moved, advantages, turns, rollouts).value);
      };
      const { slope } = evaluate(options, start, advantages, turns, rollouts);
      expect(slope.map((one, index) => one * shares[index])).toEqual(
        near(
          start.map((_, index) => (at(index, 0.01) - at(index, -0.01)) / 0.02),
          3,
        ),
      );
    },
  );
});

test('the KL estimate is e^d − d − 1', () => {
  const { value, slope } = klPenalty(tf.tensor1d([Math.log(0.25), -1]), tf.tensor1d([Math.log(0.5), -1]));
  expect([...value.dataSync()]).toEqual(near([1 - Math.LN2, 0]));
  expect([...slope.dataSync()]).toEqual(near([-1, 0]));
});

test.each([
  ['token-mean', 1.75],
  ['sequence-mean', 2.5],
  ['constant', 0.4375],
])('%s of the losses [4] and [1, 1, 1] is %f', (aggregation, expected) => {
  expect(dot(lossShares([0, 1, 1, 1], 8, aggregation), [4, 1, 1, 1])).toBeCloseTo(expected, 6);
});
