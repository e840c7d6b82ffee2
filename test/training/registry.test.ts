/** Parts from outside `src/` join through a registry, with no change to the engine. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { doors } from '../../examples/doors';
import { median } from '../../examples/median';
import { turnTable } from '../../examples/turnTable';
import { explainTurn } from '../../src/algorithms/advantages/explain';
import { creditGroups } from '../../src/logs/inspect/credit';
import { Forker } from '../../src/experiments/truth/trueCredit';
import { range } from '../../src/core/math';
import { inLockStep } from '../../src/policies/lockStep';
import { startBackend } from '../../src/training/backend';
import { configure } from '../../src/training/config/edit';
import { train } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { BUILT_IN, extended } from '../../src/training/registry';
import { Runner } from '../../src/rollouts/runner';
import { poolSource } from '../../src/training/pool';
import { localSource } from '../../src/training/source';
import { readRunFile, writeRunFile } from '../../src/training/runFile';
import { outcomes } from '../algorithms/credit';

beforeAll(() => startBackend('wasm'));

const bare = {
  ...doors,
  title: 'Bare doors',
  features: undefined,
  stall: undefined,
  load: async (options) => ({ ...(await doors.load(options, {})), createAgent: undefined }),
};
const registry = extended(BUILT_IN, {
  environments: { doors, bare },
  estimators: { median },
  policies: { 'turn-table': turnTable },
});
const configOf = (changes) =>
  presetConfig('t3-preferences', { environment: 'doors', 'truncation.rule': 'none', ...changes }, registry);

describe('an estimator', () => {
  test('scores with its own option, and explains its numbers', async () => {
    const { credit: options } = configOf({ 'credit.estimator': 'median', 'credit.share': 0.25 });
    const group = { id: '', rollouts: outcomes([0, 4, 8, null, 12, 100]) };
    const [credit] = await creditGroups([group], options, registry.estimators);
    expect(credit.flat().map(({ advantage }) => advantage)).toEqual([-4, 0, 4, 0, 8, 96]);
    const { terms } = explainTurn(
      { group, credit, cell: { rollout: 0, turn: 0 } },
      options,
      registry.estimators,
    );
    expect(terms[1].working.values).toEqual([0, 4, 8, 12, 100]);
  });

  test('is unknown to a lab that was not handed it', () => {
    expect(() => presetConfig('cod-lake', { 'credit.estimator': 'median' })).toThrow(/must be one of cod, /);
  });

  test("may not take another's name, or redefine another's option", () => {
    expect(() => extended(BUILT_IN, { estimators: { grpo: median } })).toThrow(/already called "grpo"/);
    const clashing = extended(BUILT_IN, {
      estimators: { median: { ...median, options: { gamma: median.options.share } } },
    });
    expect(() => presetConfig('cod-lake', {}, clashing)).toThrow(/option "gamma"/);
  });

  test('trains from the command line', async () => {
    const args =
      'train t3-preferences --set environment=doors --estimator median --set credit.share=0.4 --json';
    const { stdout } = await promisify(execFile)(process.execPath, [
      '--import',
      'tsx',
      'examples/lab.ts',
      ...args.split(' '),
    ]);
    const { before, after } = JSON.parse(stdout);
    // Six blind tries find one prize in six with chance 1 − (5/6)⁶ = 0.67.
    expect(before.reward).toBeCloseTo(0.67, 1);
    expect(after.reward).toBeGreaterThan(0.9);
  });
});

describe('a table of logits, on an environment with no agent and no stall rule', () => {
  const config = configOf({
    environment: 'bare',
    'bare.count': 3,
    'policy.kind': 'turn-table',
    'optimiser.learningRate': 0.1,
    updates: 60,
  });
  let whole;
  beforeAll(async () => (whole = await train({ config }, { registry, withSamples: true })));

  test('learns to open a different door on each turn', () => {
    // 1 − (2/3)³ = 0.70
    expect(whole.random.reward).toBeCloseTo(0.7, 1);
    expect(whole.after.reward).toBeGreaterThan(0.95);
  });

  test('resumes from a run file, on a pool, exactly', async () => {
    const half = await train({ config: configure(config, { updates: 30 }, registry) }, { registry });
    const members = await Promise.all(
      range(3).map(async () => localSource(await Runner.load({ config }, { registry }))),
    );
    const rest = await train(
      { ...(await readRunFile(writeRunFile(half), registry)), config },
      { registry, source: poolSource(members, registry) },
    );
    expect(rest.checkpoint).toEqual(whole.checkpoint);
  });

  test('has true credit', async () => {
    const runner = await Runner.load({ config }, { registry });
    const forker = await Forker.of(
      runner,
      { ...whole.samples[0].origin.spec, rollouts: 20 },
      { policy: whole.checkpoint.base },
    );
    const lucky = forker.played.findIndex(({ episodes }) => episodes[0].turns.length === 1);
    const { q, v } = await forker.measure(lucky, 0, 1000);
    expect(q).toBe(1);
    expect(v).toBeCloseTo(0.7, 1);
  });

  test('what cannot work there is refused with the cause', async () => {
    expect(() => configure(config, { 'truncation.rule': 't3' }, registry)).toThrow(
      /Bare doors has no measure of progress/,
    );
    expect(() => configure(config, { 'credit.estimator': 'gae' }, registry)).toThrow(/has no critic/);
    const small = configure(config, { 'policy.kind': 'features' }, registry);
    await expect(train({ config: small }, { registry })).rejects.toThrow(/Bare doors has no feature agent/);
  });
});

describe('lock-step', () => {
  const asking = (times) => async (ask) => {
    let total = 0;
    for (let turn = 0; turn < times; turn++) total += await ask(times);
    return total;
  };

  test('answers all the rollouts that are still playing at once', async () => {
    const rounds = [];
    const results = await inLockStep([1, 3, 0, 2].map(asking), async (questions) => {
      rounds.push(questions.toSorted());
      return questions.map((question) => 10 * question);
    });
    expect(rounds).toEqual([[1, 2, 3], [2, 3], [3]]);
    expect(results).toEqual([10, 90, 0, 40]);
  });

  test('fails, and does not hang, when an answer or a rollout does', async () => {
    const fail = () => Promise.reject(new Error('lost'));
    await expect(inLockStep([asking(1)], fail)).rejects.toThrow('lost');
    await expect(inLockStep([asking(1), fail], async (questions) => questions)).rejects.toThrow('lost');
  });
});
