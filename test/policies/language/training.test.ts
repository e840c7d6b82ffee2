import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import { ESTIMATORS, usesForks } from '../../../src/algorithms/advantages/options';
import { LOSSES } from '../../../src/algorithms/losses/registry';
import { deploy } from '../../../src/experiments/deploy';
import { playableTestbeds } from '../../../src/experiments/transfer';
import { gradientSums } from '../../../src/experiments/truth/gradients';
import { byDecision } from '../../../src/experiments/truth/trial';
import { Forker } from '../../../src/experiments/truth/trueCredit';
import { mean, range, sum } from '../../../src/core/math';
import { turnsOf } from '../../../src/core/rollout';
import { LAKE_CLAIMS } from '../../../src/envs/lake/agent';
import { loadBase } from '../../../src/policies/language/bases';
import { startBackend } from '../../../src/training/backend';
import { playShown } from '../../../src/rollouts/batch';
import { updates } from '../../../src/training/loop';
import { LocalPolicy } from '../../../src/training/players/local';
import { initialCheckpoint } from '../../../src/training/basePolicy';
import { lossSettingsOf, wholeBatch, policyGradient } from '../../../src/training/learner/gradients';
import { shardGradients, shardsOf, sumGradients } from '../../../src/training/learner/shards';
import { trainingSpecs } from '../../../src/training/specs';
import { presetConfig } from '../../../src/training/presets';
import { Runner } from '../../../src/rollouts/runner';
import { poolSource } from '../../../src/training/pool';
import { localSource } from '../../../src/training/source';
import { withProgress } from '../../../src/training/run';
import { readRunFile, writeRunFile } from '../../../src/training/runFile';
import { contextsOf } from '../../../src/ui/components/tokens/context';
import { withPlainSamples } from '../../stored';
import { gap } from '../../training/learner/gaps';
import { referenceScores } from './reference';

await startBackend('wasm');

const SMALL = { 'batch.groups': 4, 'batch.rollouts': 4 };
const runnerOf = (preset, changes = {}) => Runner.load({ config: presetConfig(preset, changes) });

async function advance(runner, last, { from = undefined, pool = 1 } = {}) {
  const source = poolSource(range(pool).map(() => localSource(runner)));
  let run = from ?? {
    config: runner.config,
    history: [],
    samples: [],
    checkpoint: await initialCheckpoint(runner),
  };
  for await (const progress of updates(
    new LocalPolicy(runner, run.checkpoint, source),
    run.checkpoint,
    () => true,
  )) {
    run = withProgress(run, progress);
    if (run.checkpoint.update === last) break;
  }
  return run;
}

// A released base model never changes.
test.each([
  ['notes', 'e026a6d0a224f4d43e3dc748855d1c876ff260cd1abe388cb5f5fb30436406b2'],
  ['inquiry', 'a08a3766dff345ceca8f24c69217acd09fb028aa6d86a84dba8388fb92b2efa0'],
  ['traps', '8237f8abb1358d69b51f8f452d307a3c9af0446d633b1e7da2330a5c76878c06'],
  ['traps-5', 'b0cdc2c512de7a44918c6cfe1611789bedd8833b4b08e94d1818909091b34616'],
  ['traps-20', 'e8f20f4b27537906f5bafafb42cc691f9d431ffaf9fb234e8b310b98306b3118'],
  ['traps-100', 'cfe2d259582655c280c7bcc58aa266c7616451eb1bc361478ea752b3a6c351c0'],
  ['blanks-0', '7f8bdec45b504358369ce104ad597050ffe7d63af608066605aad59fca072b85'],
  ['blanks-40', 'ac7903da8a7beeb7ccb0cee23e9813a72f84c1a73d835e5bdb745988f1c21fc8'],
  ['blanks-80', '7e54a4af1737c725f413874d266dd759e4b376371773be75615290569c23e627'],
  ['blanks-95', '9860a5dbd1fce763780f10d70491603c3df2873ce0c0ca9efd2c02bb097b9423'],
  ['island', 'eb892cdfda2706148dd06c5c3afdb64a9af152d00be90283ce324e7ec49b4b7f'],
  ['island-blind', '5328cfa59c4da12dfbf7b2ab75103e809f985ca4a1ddb53e1c7e694c3ac04d39'],
  ['island-careful', 'd8231cf2b8835d621aba9953563f0bf3ed0bc58b462daba3c684d424c3caf119'],
])('the base model %s is under 1 MB, and is the one that its hash names', async (name, sha256) => {
  const { weights, base } = await loadBase(name);
  expect(base).toEqual({ name, sha256 });
  expect(createHash('sha256').update(weights).digest('hex')).toBe(sha256);
  expect(statSync(`src/policies/language/bases/${name}.weights.data.json`).size).toBeLessThan(1e6);
});

test('a few updates raise the reward on the lake, and leave no tensors', async () => {
  const held = tf.memory().numTensors;
  const rewards = (await advance(await runnerOf('lm-cod-lake'), 16)).history.map(({ reward }) => reward);
  expect(mean(rewards.slice(-4))).toBeGreaterThan(mean(rewards.slice(0, 4)) + 0.1);
  expect(tf.memory().numTensors).toBe(held);
});

test('a run is the same for any pool, and resumed from its file', async () => {
  const runner = await runnerOf('lm-cod-lake', {
    'batch.groups': 5,
    'credit.estimator': 'gae',
    'optimiser.staleness': 1,
    'optimiser.steps': 2,
  });
  const unbroken = writeRunFile(await advance(runner, 3));
  const from = await readRunFile(writeRunFile(await advance(runner, 1, { pool: 2 })));
  const resumed = writeRunFile(await advance(runner, 3, { from, pool: 3 }));
  expect(withPlainSamples(JSON.parse(resumed))).toEqual(withPlainSamples(JSON.parse(unbroken)));
});

test.each(Object.keys(LOSSES))('the shards add up to the whole gradient of %s', async (objective) => {
  const runner = await runnerOf('lm-cod-lake', {
    'loss.objective': objective,
    'loss.kl': 0.1,
    'loss.entropy': 0.01,
    'batch.groups': 3,
  });
  const base = await loadBase('notes');
  const batch = await localSource(runner).batch(trainingSpecs(runner.config, { update: 0 }), {
    policy: base,
  });
  const settings = await lossSettingsOf(base, runner.config.loss);
  const minibatch = wholeBatch(batch, settings);
  const advantages = Float32Array.from(batch.turns.mask, (_, cell) => Math.sin(cell));
  const weights = base.weights.map((weight, at) => weight + 0.01 * Math.cos(at));
  const shards = shardsOf(minibatch, settings);
  expect(shards.length).toBeGreaterThan(2);
  const whole = tf.tidy(() =>
    policyGradient(minibatch, advantages, settings)(tf.tensor1d(weights)).gradient.dataSync(),
  );
  const parts = await shardGradients({ shards, advantages, weights, base, options: settings.options });
  expect(gap(sumGradients(parts), whole)).toBeLessThan(1e-5);
});

test("the scorecard's gradients, which share their passes, are each what the learner would find", async () => {
  const runner = await runnerOf('lm-cod-lake', { ...SMALL, 'batch.groups': 3 });
  const policy = await loadBase('notes');
  const batch = await localSource(runner).batch(trainingSpecs(runner.config, { update: 0 }), { policy });
  const perGroup = batch.turns.mask.length / 3;
  const sets = [
    (cell) => Math.sin(cell),
    (cell) => Math.sin(cell) * Math.floor(cell / perGroup),
    (cell) => 1e-4 * Math.sin(cell) + 1e-7 * Math.cos(cell),
    () => 0,
  ].map((advantage) => Float32Array.from(batch.turns.mask, (_, cell) => advantage(cell)));
  const shared = await gradientSums(
    batch,
    sets.map((set) => byDecision(batch, set)),
    policy,
  );
  const settings = await lossSettingsOf(policy, runner.config.loss);
  const minibatch = wholeBatch(batch, settings);
  for (const [index, set] of sets.slice(0, -1).entries()) {
    const own = tf.tidy(() =>
      policyGradient(
        minibatch,
        set,
        settings,
      )(tf.tensor1d(policy.weights))
        .gradient.mul(-minibatch.total)
        .dataSync(),
    );
    expect(gap(shared[index], own)).toBeLessThan(2e-5);
  }
  expect(shared.at(-1).some(Boolean)).toBe(false);
});

test.each([
  ...Object.keys(ESTIMATORS)
    .filter((name) => name !== 'own')
    .map((estimator) => ['lm-cod-alchemy', { 'credit.estimator': estimator }]),
  ...['t3', 'redundancy', 'random'].map((rule) => ['lm-t3-circuits', { 'truncation.rule': rule }]),
  ['lm-cod-lake', { mixWith: 'alchemy', 'truncation.rule': 't3' }],
])('%s trains with %j', async (preset, changes) => {
  const forked = usesForks(ESTIMATORS[changes['credit.estimator'] ?? 'grpo']) && {
    'batch.groups': 1,
    'credit.forks': 2,
  };
  const { checkpoint } = await advance(await runnerOf(preset, { ...SMALL, ...forked, ...changes }), 1);
  expect(gap(checkpoint.policy.network.weights, checkpoint.base.weights)).toBeGreaterThan(0);
});

test('the value head learns, and stands in for what a cut removes', async () => {
  const changes = {
    'credit.estimator': 'gae',
    'truncation.afterCut': 'bootstrap',
    'optimiser.learningRate': 0,
  };
  const { history, samples } = await advance(await runnerOf('lm-t3-numbers', changes), 12);
  const losses = history.map(({ optimisation }) => optimisation.criticLoss);
  expect(mean(losses.slice(-3))).toBeLessThan(losses[0]);
  const cuts = samples.flatMap(({ group }) =>
    group.rollouts.flatMap(({ episodes }) => episodes[0].cut ?? []),
  );
  expect(cuts.length).toBeGreaterThan(0);
  expect(cuts.filter(({ value }) => !Number.isFinite(value))).toEqual([]);
});

test.each(['lm-cod-lake', 'lm-cod-alchemy', 'lm-t3-circuits'])(
  '%s: the token view shows the very tokens that were read, with the probabilities that plain tfjs gives them',
  async (preset) => {
    const runner = await runnerOf(preset, { ...SMALL, 'optimiser.steps': 2, 'optimiser.learningRate': 0.01 });
    const first = await advance(runner, 1);
    const { checkpoint, samples } = await advance(runner, 2, { from: first });
    const { base } = checkpoint;
    const lines = contextsOf(samples[1].group.rollouts[1]);
    const contexts = lines.map((context) => {
      const all = context.flatMap(({ read, written }) => [...read, ...written]);
      return {
        tokens: all.map((token) => base.words.indexOf(token.text ?? token)),
        written: range(all.length).filter((position) => all[position].text),
      };
    });
    const written = lines.flat().flatMap((line) => line.written);
    const under = ({ weights }) =>
      tf.tidy(() => referenceScores(base, tf.tensor1d(weights), contexts).logProb.dataSync());
    const shown = (read) => written.map(read);
    expect(
      gap(
        shown(({ logProb }) => logProb),
        under(first.checkpoint.policy.network),
      ),
    ).toBeLessThan(1e-3);
    expect(
      gap(
        shown(({ change }) => change.before),
        under(first.checkpoint.policy.network),
      ),
    ).toBeLessThan(1e-3);
    expect(
      gap(
        shown(({ change }) => change.after),
        under(checkpoint.policy.network),
      ),
    ).toBeLessThan(1e-3);
    expect(
      gap(
        shown(({ change }) => change.base),
        under(base),
      ),
    ).toBeLessThan(1e-3);

    const { clipLow, clipHigh } = runner.config.loss;
    const { group, credit } = samples[1];
    group.rollouts.forEach((rollout, index) =>
      turnsOf(rollout).forEach((turn, at) => {
        const { advantage } = credit[index][at];
        for (const { change } of turn.written)
          expect(change.clipped).toBe(
            advantage > 0 ? change.ratio > 1 + clipHigh : advantage < 0 && change.ratio < 1 - clipLow,
          );
      }),
    );
  },
);

test('a model that babbles is scored by the environment, and loses its note', async () => {
  const runner = await runnerOf('lm-cod-lake', SMALL);
  const base = await loadBase('notes');
  const policy = { ...base, weights: new Float32Array(base.weights.length) };
  const { rollouts } = await playShown(runner, trainingSpecs(runner.config, { update: 0 })[0], {
    policy,
  });
  const episodes = rollouts.flatMap((rollout) => rollout.episodes);
  expect(episodes.filter(({ stop }) => stop !== 'malformed')).toEqual([]);
  for (const { kind, turns } of episodes)
    expect(turns[0].reward).toEqual(kind === 'update' ? { format: -0.1 } : { outcome: 0 });
  expect(turnsOf(rollouts[0])[0].written[0].logProb).toBeCloseTo(-Math.log(base.words.length), 3);
});

describe('true credit by token', () => {
  test('a fork keeps the tokens before it, and draws the rest again', async () => {
    const runner = await runnerOf('lm-cod-lake');
    const [spec] = trainingSpecs(runner.config, { update: 0 });
    const actor = await runner.actor({ policy: await loadBase('notes') });
    const [played] = await actor.play([runner.pending(spec, 0, { withText: true })]);
    const turn = played.episodes[0].turns.length;
    const forks = await actor.play(
      range(40).map((seed) =>
        runner.pending(spec, 0, {
          replay: { record: played, fork: { turn, keepAction: false, keepTokens: 4, seed } },
        }),
      ),
    );
    const notes = forks.map((rollout) => turnsOf(rollout)[turn].action.split(' '));
    const kept = turnsOf(played)[turn].action.split(' ').slice(0, 4);
    for (const note of notes) expect(note.slice(0, 4)).toEqual(kept);
    expect(new Set(notes.map((note) => note[5])).size).toBeGreaterThan(1);
  });

  test("a turn's tokens add up to the turn, and none has more credit than its doubt allows", async () => {
    const runner = await runnerOf('lm-t3-numbers', { 'truncation.rule': 'none' });
    const [spec] = trainingSpecs(runner.config, { update: 0 });
    const networks = { policy: await loadBase('inquiry') };
    const forker = await Forker.of(runner, spec, networks);
    const chances = turnsOf(forker.played[0])[0].written.map(({ logProb }) => Math.exp(logProb));
    const truths = [];
    for (const [token, chance] of chances.entries()) {
      truths.push(await forker.measureToken(0, 0, token, 32));
      // The return is 0 or 1.
      expect(Math.abs(truths[token].credit)).toBeLessThanOrEqual(1 - chance);
    }
    expect(Math.max(...chances)).toBeGreaterThan(0.99);
    expect(truths.some(({ credit }) => credit !== 0)).toBe(true);
    const whole = await forker.measure(0, 0, 32);
    expect(Math.abs(sum(truths.map(({ credit }) => credit)) - whole.credit)).toBeLessThan(
      3 * Math.hypot(whole.error, ...truths.map(({ error }) => error)),
    );
  });
});

test('a note that a person edits is what the model then reads, and nothing else passes between tasks', async () => {
  const edits = { 1: [LAKE_CLAIMS[2][0]] };
  const { tasks } = await deploy({ config: presetConfig('lm-cod-lake') }, await loadBase('notes'), 0, edits);
  expect(tasks[1].episode.rules).toBe('lake note 1 ? 2 ? 3 left 4 ?');
});

describe('what it cannot play is refused before the run', () => {
  test.each([
    [
      'lm-cod-alchemy',
      { 'alchemy.level': 'hard' },
      /no words for Alchemy-Random at these settings, such as "×16". It knows .* alchemy at Easy/,
    ],
    ['lm-t3-numbers', { 'numbers.symbols': 7 }, /such as "3-of-7". It knows numbers with 3 digits of 5 or 6/],
    ['lm-t3-circuits', { 'circuits.hidden': 3 }, /no words for CircuitDecoding/],
    ['lm-cod-lake', { 'policy.base': 'inquiry' }, /"inquiry" has no words for FrozenLake/],
    ['lm-t3-numbers', { 'numbers.turns': 22 }, /holds 160 tokens, .* could need 166 .* At most 21 turns/],
  ])('%s with %j', async (preset, changes, message) => {
    await expect(initialCheckpoint(await runnerOf(preset, changes))).rejects.toThrow(message);
  });

  test('settings that conflict', () => {
    expect(() => presetConfig('lm-cod-lake', { environment: 'terminal' })).toThrow(/has no brief text/);
    expect(() => presetConfig('lm-cod-lake', { textStyle: 'full' })).toThrow(/textStyle must be brief/);
  });

  test('Evaluate lists only what it has words for', async () => {
    const titles = (await playableTestbeds(presetConfig('lm-cod-lake'))).map(({ title }) => title);
    expect(titles).toEqual(['Lake Easy', 'Lake Hard', 'Alchemy Easy', 'Lake Hard, Ralph loop']);
  });
});
