import { BUILT_IN } from '../../src/training/registry';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { printedBy } from '../cli/run';
import { evalCommand } from '../../src/cli/commands/eval';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { startBackend } from '../../src/training/backend';
import { deploy, diffNotes } from '../../src/experiments/deploy';
import { train } from '../../src/training/loop';
import { presetConfig, TRAINING_PRESETS } from '../../src/training/presets';
import { writeRunFile } from '../../src/training/runFile';
import { largestFall, stabilityConfig } from '../../src/experiments/stability';
import {
  evaluateContender,
  evaluationConfig,
  testbedConfig,
  TESTBEDS,
  unfamiliarEnvironments,
  isTrainedOn,
  weightsOf,
} from '../../src/experiments/transfer';

let mixed;
let policies;
beforeAll(async () => {
  await startBackend('wasm');
  mixed = await train(
    { config: presetConfig('cod-mixed', { 'evaluation.rollouts': 400 }) },
    { withSamples: true },
  );
  policies = { base: mixed.checkpoint.base, trained: mixed.checkpoint.policy.network };
});

describe('the config of an evaluation', () => {
  test("any preset's small policy can play any environment", () => {
    for (const preset of [...TRAINING_PRESETS.keys()].filter((name) => !/^(lm|probe)-/.test(name))) {
      for (const environment of Object.keys(ENVIRONMENTS).filter((name) => !ENVIRONMENTS[name].isProbe))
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

describe('cod-mixed', () => {
  test.each(['lake', 'alchemy'])('improves task 4 in %s', (name) => {
    const [before, after] = [mixed.before, mixed.after].map(
      ({ byEnvironment }) => byEnvironment[name].successByPosition,
    );
    expect(after[3]).toBeGreaterThan(before[3] + 0.3);
    expect(after[3]).toBeGreaterThan(after[0] + 0.1);
  });

  test('gains by its note in a Ralph loop on a domain that it never saw', async () => {
    const setup = {
      config: testbedConfig(
        mixed.config,
        TESTBEDS.find(({ title }) => title === 'Terminal, Ralph loop'),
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

test('a run offers its newest weights, those of its samples, and its base', () => {
  const offered = weightsOf(mixed);
  // Each tenth of the 80 updates keeps a sample, which the weights before it played.
  expect(offered.map(({ update }) => update)).toEqual([80, 79, 71, 63, 55, 47, 39, 31, 23, 15, 7, 0]);
  expect([offered[0].network, offered.at(-1).network]).toEqual([policies.trained, policies.base]);
  expect(TESTBEDS.filter((testbed) => isTrainedOn(mixed.config, testbed)).map(({ title }) => title)).toEqual([
    'Lake Easy',
    'Alchemy Easy',
  ]);
});

describe('deployment', () => {
  test.each(TESTBEDS)('on $title, an edit changes nothing before it', async (testbed) => {
    const setup = { config: testbedConfig(mixed.config, testbed) };
    const own = await deploy(setup, policies.trained, 0, {});
    const edited = await deploy(setup, policies.trained, 0, { 5: [] });
    expect(edited.tasks.slice(0, 5)).toEqual(own.tasks.slice(0, 5));
    expect(own.tasks[5].episode.note).not.toEqual([]);
    expect(edited.tasks[5]).toMatchObject({ episode: { note: [] }, written: own.tasks[5].episode.note });
    const isRalph = own.tasks.every(
      ({ episode }) => JSON.stringify(episode.board) === JSON.stringify(own.tasks[0].episode.board),
    );
    expect(isRalph).toBe(testbed.title.includes('Ralph'));
  });

  test('a diff shows what was kept, replaced, dropped and added', () => {
    const note = (text) => text.split(' ').map((word) => ({ subject: word[0], value: word[1], text: word }));
    expect(
      diffNotes(note('a1 b1 c1'), note('d1 b2 a1')).map(({ change, text }) => `${change} ${text}`),
    ).toEqual(['kept a1', 'dropped b1', 'added b2', 'dropped c1', 'added d1']);
  });
});

describe('credit-lab eval', () => {
  async function run(saved, ...flags) {
    const folder = mkdtempSync(join(tmpdir(), 'eval-'));

    try {
      writeFileSync(join(folder, 'run.json'), writeRunFile(saved));
      return await printedBy(evalCommand(BUILT_IN), [join(folder, 'run.json'), ...flags]);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  test("repeats the run's own evaluation when nothing is changed", async () => {
    expect(JSON.parse(await run(mixed, '--json'))).toEqual(mixed.after);
  });

  test('shows the controls beside the trained policy', async () => {
    const table = await run(
      mixed,
      '--set',
      'environment=lake',
      '--set',
      'evaluation.tasks=8',
      '--set',
      'evaluation.rollouts=20',
    );
    expect(table).toMatch(/random play +base policy +trained +trained, empty note/);
    expect(table).toContain('success at task 8');
  });

  test('refuses a run without weights', async () => {
    await expect(run({ ...mixed, checkpoint: undefined })).rejects.toThrow(/holds no weights/);
  });
});

describe('the gradient estimators', () => {
  test('a fall is measured from the best running mean so far', () => {
    // The means of two are 2, 5, 4, 3, 6.
    expect(largestFall([0, 4, 6, 2, 4, 8], 2)).toBe(2);
    expect(largestFall([1, 2, 3], 2)).toBe(0);
  });

  const trainWith = (estimator, changes) =>
    train({
      config: stabilityConfig(estimator, {
        updates: 4,
        'evaluation.rollouts': 1,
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
