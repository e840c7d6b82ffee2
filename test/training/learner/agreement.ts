/** What every backend must agree on, over the registries. Node runs it on cpu and wasm, and a page on WebGPU. */
import * as tf from '@tensorflow/tfjs';
import { assignCredit } from '../../../src/algorithms/advantages/credit';
import { creditOptions, ESTIMATORS, usesForks } from '../../../src/algorithms/advantages/options';
import { emptyTable } from '../../../src/algorithms/advantages/table';
import { LOSSES, lossOptions } from '../../../src/algorithms/losses/registry';
import { range } from '../../../src/core/math';
import { prepareRows } from '../../../src/policies/features/mlp';
import { preparePolicy } from '../../../src/policies/features/softmax';
import { initialCheckpoint } from '../../../src/training/basePolicy';
import { playingNetworks } from '../../../src/training/checkpoint';
import { criticGradient } from '../../../src/training/learner/gradients';
import { turnsOf } from '../../../src/core/rollout';
import { updates } from '../../../src/training/loop';
import { LocalPolicy } from '../../../src/training/players/local';
import { learnFrom } from './fixtures';
import { trainingSpecs } from '../../../src/training/specs';
import { presetConfig } from '../../../src/training/presets';
import { Runner } from '../../../src/rollouts/runner';
import { localSource } from '../../../src/training/source';
import { evaluateAt, gradientOf, LOSS_VARIANTS, raggedProblem } from './fixtures';

// The user's own runs no tensor code, and the two that fork are plain float64 too.
const estimators = Object.keys(ESTIMATORS).filter((name) => name !== 'own' && !usesForks(ESTIMATORS[name]));
const objectives = Object.keys(LOSSES);

/** A small run's start, and batches that its first policy played. */
export async function fixedRun(changes, count) {
  const config = presetConfig('cod-lake', {
    'policy.imitationSteps': 0,
    'batch.groups': 6,
    'batch.rollouts': 5,
    'sequence.tasks': 2,
    ...changes,
  });
  const runner = await Runner.load({ config });
  const source = localSource(runner);
  const checkpoint = await initialCheckpoint(runner);
  const play = (update) => source.batch(trainingSpecs(config, { update }), playingNetworks(checkpoint));
  return { config, checkpoint, batches: await Promise.all(range(count).map(play)) };
}

/** Each measure returns named series of numbers, from the current backend. */
export const MEASURES = {
  async advantages() {
    const [{ turns }] = (await fixedRun({ 'credit.estimator': 'gae' }, 1)).batches;
    const series = {};
    for (const estimator of estimators) {
      for (const variant of [
        { whiten: true },
        { reweight: true, gamma: 0.9, lambda: 0.8, livePeersOnly: true },
      ]) {
        const { advantage } = await assignCredit(turns, creditOptions.parse({ estimator, ...variant }));
        series[`${estimator} ${Object.keys(variant)}`] = [...advantage];
      }
    }
    return series;
  },

  async 'losses and gradients'() {
    const { network, base, batch, advantages, returns } = raggedProblem();
    const series = {};
    const record = async (label, prepare) => {
      for (const [name, values] of Object.entries(await evaluateAt(network, prepare)))
        series[`${label} ${name}`] = values;
    };
    for (const objective of objectives) {
      for (const [name, variant] of Object.entries(LOSS_VARIANTS)) {
        const options = lossOptions.parse({ objective, ...variant });
        await record(`${objective} ${name}`, () => gradientOf(batch, advantages, base, options));
      }
    }
    await record('critic', () => criticGradient(batch, returns));
    return series;
  },

  /** Every estimator and every loss takes part at least once. */
  async 'ten updates'() {
    const series = {};
    for (const index of range(Math.max(estimators.length, objectives.length))) {
      const estimator = estimators[index % estimators.length];
      const objective = objectives[index % objectives.length];
      const changes = {
        'credit.estimator': estimator,
        'loss.objective': objective,
        'credit.reweight': index === 0,
      };
      const { config, checkpoint: start, batches } = await fixedRun(changes, 10);
      let checkpoint = start;
      for (const batch of batches)
        checkpoint = { ...checkpoint, ...(await learnFrom(batch, checkpoint, config)) };
      // What the weights do, and not the weights: Adam moves those that have no effect by their gradient's rounding.
      const [{ decisions, states }] = batches;
      const logProbs = ({ policy: { network } }) =>
        preparePolicy(decisions)(tf.tensor1d(network.weights)).logProb.slice(0, decisions.logProb.length);
      const values = ({ critic: { network } }) =>
        prepareRows(states, network.features.length)(tf.tensor1d(network.weights)).values;
      for (const [part, outputs] of Object.entries({
        policy: logProbs,
        ...(start.critic && { critic: values }),
      })) {
        const moved = tf.tidy(() => outputs(checkpoint).sub(outputs(start)));
        series[`${estimator} ${objective} ${part}`] = [...(await moved.data())];
        moved.dispose();
      }
    }
    return series;
  },
};

/** Two updates of the language model: what was played, and what the steps made of it. */
export async function languageUpdates(changes) {
  const policy = await LocalPolicy.open({ config: presetConfig('lm-cod-lake', { ...changes, updates: 2 }) });
  const done = [];
  for await (const { metrics, samples } of updates(policy, undefined, () => true)) {
    const written = samples[0].group.rollouts.flatMap(turnsOf).flatMap((turn) => turn.written);
    done.push({
      played: [metrics.decisions, metrics.reward, written.map(({ text }) => text).join(' ')],
      figures: {
        report: Object.values(metrics.optimisation),
        entropies: written.map(({ entropy }) => entropy),
        ratios: written.map(({ change }) => change.ratio),
        after: written.map(({ change }) => change.after),
      },
    });
  }
  return done;
}

/** The largest advantage that each group baseline gives to rollouts with one return, which float32 cannot average. */
export async function residues() {
  const turns = emptyTable([4, 7, 1, 3]);
  turns.mask.fill(1);
  turns.tokens.fill(1);
  turns.reward = turns.reward.map((_, cell) => [0.1, 0.9625 / 3, -0.7, 1234.567][Math.floor(cell / 21)]);
  turns.size = turns.reward.map(Math.abs);
  const largest = {};
  for (const estimator of estimators.filter((name) => !['gae', 'reinforce++'].includes(name))) {
    const { advantage } = await assignCredit(
      turns,
      creditOptions.parse({ estimator, reweight: true, gamma: 0.9 }),
    );
    largest[estimator] = Math.max(...advantage.map(Math.abs));
  }
  return largest;
}

/** What tfjs holds after each update of a run that uses a critic, segments and a KL term. */
export async function holdings(updates) {
  const changes = {
    'credit.estimator': 'gae',
    'credit.reweight': false,
    'loss.objective': 'gspo',
    'loss.kl': 0.1,
  };
  const { config, checkpoint, batches } = await fixedRun(changes, updates);
  const held = [];
  for (const batch of batches) {
    await learnFrom(batch, checkpoint, config);
    const { numTensors, numBytesAllocatedInGPU } = tf.memory();
    const { pipelineCache = {} } = tf.backend();
    held.push({
      tensors: numTensors,
      buffers: tf.backend().numDataIds(),
      gpuBytes: numBytesAllocatedInGPU,
      shaders: Object.keys(pipelineCache).length,
    });
  }
  return held;
}
