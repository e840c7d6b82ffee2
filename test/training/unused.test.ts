import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { whyUnused } from '../../src/training/config/unused';
import { presetConfig } from '../../src/training/presets';
import { BUILT_IN } from '../../src/training/registry';

test.each([
  ['t3-numbers', 'training', 'lake.level', 'the environment is numbers'],
  ['t3-numbers', 'training', 'numbers.digits', undefined],
  ['cod-mixed', 'training', 'alchemy.level', undefined],
  ['cod-lake', 'training', 'credit.lambda', 'the estimator is cod'],
  ['cod-lake', 'training', 'credit.whiten', undefined],
  ['cod-lake', 'training', 'optimiser.criticLearningRate', 'the estimator cod has no critic'],
  ['cod-lake', 'training', 'truncation.window', 'the truncation rule is none'],
  ['t3-numbers', 'training', 'truncation.window', undefined],
  ['t3-numbers', 'training', 'truncation.probability', 'the truncation rule is t3'],
  ['spader-search', 'training', 'loss.gateBad', 'the loss is step-clipped'],
  ['spader-search', 'training', 'loss.kl', undefined],
  ['cod-lake', 'training', 'policy.base', 'the policy is features'],
  ['cod-lake', 'credit', 'optimiser.learningRate', 'no weights are trained'],
  ['cod-lake', 'credit', 'updates', undefined],
  ['cod-lake', 'evaluation', 'batch.groups', 'only training reads it'],
  ['cod-lake', 'evaluation', 'evaluation.tasks', undefined],
])('on %s, for %s, %s is unused as %s', (preset, purpose, path, reason) => {
  expect(whyUnused(path, presetConfig(preset), purpose, BUILT_IN)).toBe(reason);
});

test.each(Object.values(BUILT_IN.losses))(
  '$name depends on the settings that it lists, and no others',
  (loss) => {
    const options = presetConfig('cod-lake', {
      'loss.dualClip': 3,
      'loss.clipLow': 0.2,
      'loss.clipHigh': 0.2,
    }).loss;
    const alone = () => ({ sum: (values) => values, size: tf.ones([ratios.length]) });
    // A mask shows its range only on ratios just outside it.
    const ratios = [0.5, 0.75, 1.25, 2, 5].flatMap((ratio) => [ratio, ratio]);
    const decisions = {
      logRatio: tf.log(ratios),
      advantage: tf.tensor(ratios.map((_, index) => (-1) ** index)),
      turns: alone,
      rollouts: alone,
    };
    const valueWith = (changes) =>
      `${loss.objective(decisions, { ...options, ...changes }).value.dataSync()}`;
    const read = Object.keys(options).filter(
      (name) =>
        typeof options[name] === 'number' && valueWith({ [name]: 1.5 * options[name] }) !== valueWith({}),
    );
    expect(new Set(loss.uses)).toEqual(new Set([...read, ...(loss.aggregation ? [] : ['aggregation'])]));
  },
);
