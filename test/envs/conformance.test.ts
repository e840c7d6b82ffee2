import { describe, expect, test } from 'vitest';
import { createLake } from '../../src/envs/lake/world';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { Rng } from '../../src/core/rng';
import { CHECKS } from './conformance';
import lakeFixture from './lake.fixture';

for (const [name, environment] of Object.entries(ENVIRONMENTS)) {
  // A probe has one task and no feature agent. It is checked against its solution, in probes.test.ts.
  if (environment.isProbe) continue;
  const fixture = (await import(`./${name}.fixture.ts`)).default;
  describe.each(fixture.variants)(`${name} %j`, (options) => {
    test.each(Object.keys(CHECKS))('%s', async (check) => {
      const world = await environment.load(environment.options.parse(options), {});
      await expect(
        CHECKS[check]({ world, features: environment.features, fixture }),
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
    };
    await expect(CHECKS[check](subject)).rejects.toThrow(message);
  });
});
