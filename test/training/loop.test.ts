import { beforeAll, describe, expect, test } from 'vitest';
import { startBackend } from '../../src/training/backend';
import { configure } from '../../src/training/config/edit';
import { rolloutReward, turnsOf } from '../../src/core/rollout';
import { initialCheckpoint } from '../../src/training/basePolicy';
import { trainingSpecs } from '../../src/training/specs';
import { START, withLength } from '../../src/training/length';
import { train, updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import { presetConfig } from '../../src/training/presets';
import { Runner } from '../../src/rollouts/runner';
import { poolSource } from '../../src/training/pool';
import { localSource } from '../../src/training/source';
import { withProgress } from '../../src/training/run';
import { readRunFile, writeRunFile } from '../../src/training/runFile';

beforeAll(() => startBackend('wasm'));

const SMALL = { updates: 8, 'batch.groups': 5, 'evaluation.rollouts': 20, 'policy.imitationSteps': 2 };
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

describe.each([
  ['cod-lake', { 'optimiser.staleness': 2, 'optimiser.steps': 2 }],
  ['t3-preferences', { 'truncation.signal': 'adaptive' }],
])('%s', (preset, changes) => {
  const config = presetConfig(preset, { ...SMALL, ...changes });
  let whole;
  beforeAll(async () => (whole = await train({ config })));

  test.each([2, 3, 7])('gives the same run with a pool of %i', async (size) => {
    const members = await Promise.all(
      Array.from({ length: size }, async () => localSource(await Runner.load({ config }))),
    );
    expect(await train({ config }, { source: poolSource(members) })).toEqual(whole);
  });

  test('resumes from a run file exactly', async () => {
    const part = await readRunFile(writeRunFile(await train({ config: configure(config, { updates: 6 }) })));
    expect(writeRunFile(await readRunFile(writeRunFile(await train({ ...part, config }))))).toEqual(
      writeRunFile(await readRunFile(writeRunFile(whole))),
    );
  });

  test('gives another run on another seed', async () => {
    expect((await train({ config: configure(config, { seed: 2 }) })).history).not.toEqual(whole.history);
  });
});

test('the clipped ratio and REC-OneSide part ways only with reused or stale samples', async () => {
  const gap = async (changes) => {
    const [a, b] = await Promise.all(
      ['clipped', 'rec-oneside'].map((objective) =>
        train({
          config: presetConfig('cod-lake', { ...SMALL, updates: 3, ...changes, 'loss.objective': objective }),
        }),
      ),
    );
    return Math.abs(a.history[2].optimisation.gradientNorm / b.history[2].optimisation.gradientNorm - 1);
  };
  expect(await gap({})).toBeLessThan(1e-4);
  expect(await gap({ 'optimiser.steps': 4 })).toBeGreaterThan(1e-3);
  expect(await gap({ 'optimiser.staleness': 2 })).toBeGreaterThan(1e-3);
});

test('a loss that turns NaN stops the update with the cause, and leaves the checkpoint as it was', async () => {
  const config = presetConfig('cod-lake', { ...SMALL, updates: 1 });
  const { checkpoint } = await train({ config });
  const copy = structuredClone(checkpoint);
  const runner = await Runner.load({ config });
  const source = localSource(runner);
  const poisoned = {
    ...source,
    async batch(specs, networks) {
      const batch = await source.batch(specs, networks);
      batch.turns.reward[0] = NaN;
      return batch;
    },
  };
  const policy = new LocalPolicy(runner, checkpoint, poisoned);
  await expect(updates(policy).next()).rejects.toThrow(/NaN/);
  expect(copy).toMatchObject(policy.save());
  expect(checkpoint).toEqual(copy);
});

test('a run stops with the update that reaches its token budget, and resumes to a larger one exactly', async () => {
  const budget = (maxTokens) => presetConfig('t3-numbers', { ...SMALL, updates: 1000, maxTokens });
  const short = await train({ config: budget(500) });
  expect(short.history.slice(-2).map(({ decisions }) => decisions >= 500)).toEqual([false, true]);
  expect(await train(withLength(short, budget(900)))).toEqual(await train({ config: budget(900) }));
});

test.each(['probe-chores', 't3-numbers', 'lm-t3-numbers'])(
  'in %s, only the evaluation has a temperature',
  async (preset) => {
    const runner = await Runner.load({ config: presetConfig(preset, { 'evaluation.temperature': 0 }) });
    const { base } = await initialCheckpoint(runner);
    // A table starts with equal logits, and so has no likeliest action.
    const policy = base.kind === 'table' ? { ...base, weights: base.weights.map((_, at) => at % 5) } : base;
    const likeliest = async (split) => {
      const spec = { ...trainingSpecs(runner.config)[0], split };
      const group = await runner.playGroup(spec, await runner.actor({ policy }, false, split), {
        withText: true,
      });
      const turns = group.rollouts.flatMap(turnsOf);
      return turns.every(
        ({ decisions = [], written = [] }) =>
          decisions.every(
            ({ probabilities, choice }) => probabilities[choice] === Math.max(...probabilities),
          ) && written.every(({ text, likeliest }) => text === likeliest[0][0]),
      );
    };
    expect([await likeliest('test'), await likeliest('train')]).toEqual([true, false]);
  },
);

test.each(['t3-numbers', 'lm-t3-numbers'])(
  'in %s, the group that is shown is the one that was trained on',
  async (preset) => {
    const config = presetConfig(preset, { updates: 1, 'batch.groups': 1 });
    const policy = await LocalPolicy.open({ config });
    // Weights that could not be played again, such as a server's, must not matter.
    const play = policy.play.bind(policy);
    policy.play = (specs, shown) =>
      play(
        specs.map((spec) => ({ ...spec, seed: 99 })),
        shown,
      );
    const { metrics, samples } = (await updates(policy, START, () => true).next()).value;
    const turns = samples[0].group.rollouts.flatMap(turnsOf);
    expect(turns.reduce((total, { tokens }) => total + tokens, 0)).toBe(metrics.decisions);
    expect(mean(samples[0].group.rollouts.map(rolloutReward))).toBeCloseTo(metrics.reward, 10);
  },
);

test('the group that is shown has a cut whenever one of the batch does', async () => {
  const size = { ...SMALL, 'batch.groups': 3, 'batch.rollouts': 2 };
  const config = presetConfig('t3-numbers', {
    ...size,
    'truncation.rule': 'random',
    'truncation.probability': 0.05,
  });
  const [inBatch, inSample] = [[], []];
  for await (const { metrics, samples } of updates(await LocalPolicy.open({ config }), START, () => true)) {
    inBatch.push(metrics.truncatedShare > 0);
    inSample.push(samples[0].group.rollouts.some(({ episodes }) => episodes[0].cut));
  }
  expect(inBatch).toContain(true);
  expect(inSample).toEqual(inBatch);
});

test('a long run keeps a bounded history, spread over its whole length', () => {
  let run = { history: [], samples: [] };
  for (let update = 1; update <= 5000; update++)
    run = withProgress(run, { metrics: { update }, samples: [{ update }] });
  const kept = run.history.map(({ update }) => update);
  expect([kept.length, kept[0], kept.at(-1), run.samples.length]).toEqual([1000, 1, 5000, 16]);
  expect(Math.max(...kept.slice(1).map((update, index) => update - kept[index]))).toBeLessThanOrEqual(12);
});

test('a batch is played by the weights of so many updates ago, and "before" is the base', async () => {
  const config = presetConfig('cod-lake', { ...SMALL, updates: 5, 'optimiser.staleness': 2 });
  const policy = await LocalPolicy.open({ config });
  const [weights, players] = [[policy.save().base], []];
  for await (const { checkpoint, samples } of updates(policy, START, () => true)) {
    weights.push(checkpoint.policy.network);
    players.push(
      weights.findIndex((one) =>
        one.weights.every((w, at) => w === samples[0].origin.networks.policy.weights[at]),
      ),
    );
  }
  expect(players).toEqual([0, 0, 0, 1, 2]);
  const untrained = await train({ config: configure(config, { updates: 0 }) });
  expect((await policy.evaluate()).before).toEqual(untrained.after);
});
