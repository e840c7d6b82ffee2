import { describe, expect, test } from 'vitest';
import { createLake } from '../../src/envs/lake/world';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { Rng } from '../../src/core/rng';
import { evaluationName } from '../../src/training/heldOut';
import { presetConfig } from '../../src/training/presets';
import { CHECKS } from './conformance';
import lakeFixture from './lake.fixture';

for (const [name, environment] of Object.entries(ENVIRONMENTS)) {
  // A probe has one task and no feature agent. It is checked against its solution, in probes.test.ts.
  // A user's own has its checks in own.test.ts.
  if (environment.isProbe || name === 'own') continue;
  const fixture = (await import(`./${name}.fixture.ts`)).default;
  describe.each(fixture.variants)(`${name} %j`, (options) => {
    test.each(Object.keys(CHECKS))('%s', async (check) => {
      const world = await environment.load(environment.options.parse(options), {});
      await expect(
        CHECKS[check]({ world, features: environment.features, fixture, holdsOut: environment.holdsOut }),
      ).resolves.toBeUndefined();
    });
  });
}

describe('each check catches a broken environment', () => {
  const lake = createLake('easy');
  const withGame = (change) => ({
    start(task) {
      const game = lake.start(task);
      return { ...game, ...change(game, task) };
    },
  });
  let calls = 0;
  const breakages = {
    'the same seed gives the same play': [
      { createTasks: () => lake.createTasks(new Rng(calls++), 1) },
      /unseeded/,
    ],
    'other seeds give other tasks': [{ createTasks: () => lake.createTasks(new Rng(1), 1) }, /ignored/],
    'tasks that are called unseen are never trained on': [{}, /also a training task/],
    'observations and boards are lasting plain data': [withGame(() => ({ board: () => new Set() })), /JSON/],
    'features are declared and finite': [
      withGame(() => ({ step: () => ({ reward: NaN, stop: 'failure' }) })),
      /finite/,
    ],
    'the text interface plays the same game': [{ text: { ...lake.text, parse: () => 0 } }, /parse back/],
    'hidden state does not reach the features': [
      withGame((game, task) => ({ observe: () => ({ ...game.observe(), mapping: task.mapping }) })),
      /leak/,
    ],
    'any reply gets an answer': [{ text: { ...lake.text, parse: JSON.parse } }, /JSON/],
    'every task can be won through text': [{ stepLimit: 1 }, /not won/],
  };

  test.each(Object.keys(CHECKS))('%s', async (check) => {
    const [change, message] = breakages[check];
    const subject = {
      world: { ...lake, ...change },
      features: ENVIRONMENTS.lake.features,
      fixture: lakeFixture,
      holdsOut: true,
    };
    await expect(CHECKS[check](subject)).rejects.toThrow(message);
  });
});

test('results are called unseen only where a tested split holds', () => {
  const nameOf = (preset, changes = {}, dataset?) =>
    evaluationName({ config: presetConfig(preset, changes), dataset });
  expect([nameOf('t3-numbers'), nameOf('t3-puzzles'), nameOf('spader-search')]).toEqual(
    Array(3).fill('Unseen'),
  );
  expect([
    nameOf('probe-chores'),
    nameOf('cod-lake'),
    nameOf('t3-numbers', { mixWith: 'circuits' }),
    nameOf('t3-puzzles', {}, { environment: 'puzzles', name: 'mine.json', content: [] }),
  ]).toEqual(Array(4).fill('Evaluation'));
});
