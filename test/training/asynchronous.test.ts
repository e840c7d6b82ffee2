import { setImmediate as later } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { doors } from '../../examples/doors';
import { Forker } from '../../src/experiments/truth/trueCredit';
import { Runner } from '../../src/rollouts/runner';
import { startBackend } from '../../src/training/backend';
import { defaultConfig } from '../../src/training/config/schema';
import { train } from '../../src/training/loop';
import { BUILT_IN, extended } from '../../src/training/registry';

let sign = 'Pick a door.';
/** Only door 1 is unopened and pays, and the game takes its time over everything. */
const start = async () => {
  await later();
  const step = async (door) =>
    later({ reward: Number(door === 1), stop: door === 1 ? 'success' : 'failure' });
  return { observe: () => [2, 3, 4, 5, 6], step, board: () => null };
};
async function load(options) {
  const world = await doors.load(options, {});
  return { ...world, start, text: { ...world.text, observation: () => sign } };
}

test('an asynchronous environment is played, trained on and forked', async () => {
  await startBackend('wasm');
  const registry = extended(BUILT_IN, { environments: { slow: { ...doors, load } } });
  const run = await train(
    { config: defaultConfig({ environment: 'slow', updates: 20 }, registry) },
    { registry, withSamples: true },
  );
  expect(run.after.reward).toBeGreaterThan(run.before.reward + 0.3);

  const { group, origin } = run.samples[0];
  const forker = await Forker.of(
    await Runner.load(run, { registry }),
    origin.spec,
    origin.networks,
    group.rollouts,
  );
  const { q, v } = await forker.fork(0, 0, 200);
  expect(q).toBe(group.rollouts[0].episodes[0].turns[0].reward.outcome);
  expect(Math.abs(v - run.before.reward)).toBeLessThan(0.1);

  sign = 'Pick a gate.';
  await expect(forker.fork(0, 0, 1)).rejects.toThrow(/turn 1.*"Pick a door.".*"Pick a gate."/);
});
