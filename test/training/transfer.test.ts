import { beforeAll, describe, expect, test } from 'vitest';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { startBackend } from '../../src/training/backend';
import { train } from '../../src/training/loop';
import { presetConfig, PRESETS } from '../../src/training/presets';
import { stabilityConfig } from '../../src/training/stability';
import {
  evaluateContender,
  evaluationConfig,
  trialConfig,
  TRIALS,
  unfamiliarEnvironments,
} from '../../src/training/transfer';

let mixed;
let policies;
beforeAll(async () => {
  await startBackend('wasm');
  mixed = await train({ config: presetConfig('cod-mixed') });
  policies = { base: mixed.checkpoint.base, trained: mixed.checkpoint.policy.network };
}, 120_000);

describe('the config of an evaluation', () => {
  test("any preset's policy can play any environment", () => {
    for (const preset of PRESETS.keys()) {
      for (const environment of Object.keys(ENVIRONMENTS))
        expect(evaluationConfig(presetConfig(preset), { environment })).toMatchObject({
          environment,
          mixWith: 'none',
        });
    }
  });

  test('a mix and its sequence length stay unless changed', () => {
    expect(evaluationConfig(mixed.config, { 'lake.level': 'hard' })).toMatchObject({ mixWith: 'alchemy' });
    expect(evaluationConfig(mixed.config, { environment: 'terminal' }).sequence.tasks).toBe(4);
  });

  test('mistakes are named', () => {
    expect(() => evaluationConfig(mixed.config, { environment: 'chess' })).toThrow(
      /environment must be one of/,
    );
    expect(() => evaluationConfig(mixed.config, { environment: 'circuits', 'evaluation.tasks': 8 })).toThrow(
      /keeps no note/,
    );
  });

  test('an environment that shares no feature is pointed out', () => {
    const unfamiliar = (environment) =>
      unfamiliarEnvironments(policies.trained, evaluationConfig(mixed.config, { environment }));
    expect(unfamiliar('terminal')).toEqual([]);
    expect(unfamiliar('circuits')).toEqual([ENVIRONMENTS.circuits.title]);
  });
});

describe('cod-mixed', { timeout: 60_000 }, () => {
  test.each(['lake', 'alchemy'])('improves position 3 in %s', (name) => {
    const [before, after] = [mixed.before, mixed.after].map(
      ({ byEnvironment }) => byEnvironment[name].successByPosition,
    );
    expect(after[3]).toBeGreaterThan(before[3] + 0.3);
    expect(after[3]).toBeGreaterThan(after[0] + 0.1);
  });

  test('gains by its note in a Ralph loop on a domain that it never saw', async () => {
    const setup = {
      config: trialConfig(
        mixed.config,
        TRIALS.find(({ title }) => title === 'Terminal, Ralph loop'),
        3,
      ),
    };
    const withNote = (await evaluateContender('trained', setup, policies)).rewardByPosition;
    const without = (await evaluateContender('emptyNote', setup, policies)).rewardByPosition;
    expect(withNote).toHaveLength(3);
    // The first task has no note either way, and both meet the same tasks with the same luck.
    expect(without[0]).toBe(withNote[0]);
    expect(Math.abs(without[2] - without[0])).toBeLessThan(0.07);
    expect(withNote[2]).toBeGreaterThan(without[2] + 0.1);
  });
});

describe('the gradient estimators', { timeout: 60_000 }, () => {
  const trainWith = (estimator, changes) =>
    train({
      config: stabilityConfig(estimator, {
        updates: 4,
        'evaluation.rollouts': 500,
        'evaluation.tasks': 1,
        ...changes,
      }),
    });

  test('GRPO and REC coincide on fresh samples, and part on stale ones', async () => {
    const gap = async (changes) => {
      const one = (await trainWith('grpo', changes)).checkpoint.policy.network.weights;
      const other = (await trainWith('rec', changes)).checkpoint.policy.network.weights;
      return Math.max(...one.map((weight, index) => Math.abs(weight - other[index])));
    };
    expect(await gap({ 'optimiser.staleness': 0, 'optimiser.steps': 1 })).toBeLessThan(1e-4);
    expect(await gap({})).toBeGreaterThan(1e-3);
  });

  test('long failures make the mean advantage negative, and reweighting takes that back', async () => {
    for (const { meanAdvantage, reweightedMeanAdvantage } of (await trainWith('adaptive', {})).history) {
      expect(meanAdvantage).toBeLessThan(-0.01);
      expect(Math.abs(reweightedMeanAdvantage)).toBeLessThan(0.005);
    }
  });
});
