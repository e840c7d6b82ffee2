import * as tf from '@tensorflow/tfjs';
import { assignCredit } from '../../src/algorithms/advantages/credit';
import { lossOptions } from '../../src/algorithms/losses/registry';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { loadBase } from '../../src/policies/language/bases';
import { packContexts, type Contexts } from '../../src/policies/language/contexts';
import { randomWeights, type LanguageModel } from '../../src/policies/language/model';
import { preparePass } from '../../src/policies/language/pass';
import { lossSettingsOf, wholeBatch, type Minibatch } from '../../src/training/learner/gradients';
import { shardGradients, shardsOf, sumGradients } from '../../src/training/learner/shards';
import { trainingSpecs } from '../../src/training/specs';
import { presetConfig } from '../../src/training/presets';
import { Runner } from '../../src/rollouts/runner';
import { playBatch } from '../../src/rollouts/batch';

export interface Problem {
  model: LanguageModel;
  minibatch: Minibatch & { decisions: Contexts };
  advantages: Float32Array;
}

export type Gradient = () => Promise<Float32Array>;

const LOSS = lossOptions.parse({});

/** 64 contexts of 48 positions, times `size`. Every token is a decision with an advantage, so there is nothing to skip. */
export async function denseProblem(size: number): Promise<Problem> {
  const rng = new Rng(1);
  const base = await loadBase('notes');
  const model = { ...base, weights: randomWeights(base, rng) };
  const written = range(48).map((position) => position + 1);
  const decisions = packContexts(
    range(64 * size).map(() => ({
      tokens: range(49).map(() => rng.integer(0, base.words.length - 1)),
      written,
      logProbs: written,
    })),
  );
  decisions.logProb = tf.tidy(() =>
    preparePass(decisions, model, {})(tf.tensor1d(model.weights)).logProb.dataSync<'float32'>(),
  );
  const total = decisions.logProb.length;
  const cell = new Int32Array(total).map((_, decision) => decision / 48);
  return {
    model,
    minibatch: { decisions, cell, rollout: cell, share: new Float32Array(total).fill(1 / total), total },
    advantages: new Float32Array(64 * size).map(() => rng.normal()),
  };
}

/** The preset's first batch. */
export async function playedProblem(): Promise<Problem> {
  const config = presetConfig('lm-cod-lake');
  const model = await loadBase('notes');
  const batch = await playBatch(await Runner.load({ config }), trainingSpecs(config, { update: 0 }), {
    policy: model,
  });
  const minibatch = wholeBatch(batch, await lossSettingsOf(model, LOSS)) as Problem['minibatch'];
  return { model, minibatch, advantages: (await assignCredit(batch.turns, config.credit)).advantage };
}

/** On one thread. It cuts its shards, lays them out and works out PPO's loss and statistics on the clock. */
export function labGradient({ model, minibatch, advantages }: Problem): Gradient {
  return async () => {
    const shards = shardsOf(minibatch, await lossSettingsOf(model, LOSS));
    return sumGradients(
      await shardGradients({ shards, advantages, weights: model.weights, base: model, options: LOSS }),
    );
  };
}
