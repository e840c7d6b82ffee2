import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { threadsOf } from '../../src/cli/environmentThreads';
import { ServiceError } from '../../src/core/errors';
import { checkEnvironment } from '../../src/envs/own/check';
import { describeModule, moduleHost } from '../../src/envs/own/module';
import { ownWorld } from '../../src/envs/own/world';
import { sandboxedInstance } from '../../src/workers/sandbox';
import { scratchFolder } from '../cli/run';

/** The step's body is on line 4. */
const moduleWith = (step, observation = '`Task ${seed}`') => `let shared = 0;
export default { name: 'mine', turnLimit: 3, async start(seed) { let turn = 0; shared = seed;
  return { observation: ${observation}, async step(reply) { turn++;
    ${step}
} }; } };`;

const RUNNERS = {
  thread(code, limitMs = 20_000) {
    const file = join(scratchFolder(), 'mine.mjs');
    writeFileSync(file, code);
    return threadsOf(file, limitMs);
  },
  sandbox: (code) => () => sandboxedInstance(code),
};

describe.each(Object.entries(RUNNERS))('in a %s', (_, runner) => {
  test('open games keep their own variables, even those of the module', async () => {
    const step = 'console.log(); return { observation: `${shared}`, reward: 0, done: false };';
    const world = ownWorld(moduleHost(runner(moduleWith(step))), 3);
    const games = [await world.start(1), await world.start(2)];
    for (const game of games) await game.step('');
    expect(games.map((game) => game.observe().text)).toEqual(['1', '2']);
    for (const game of games) game.close();
  });

  test('each fault has its cause, and the next game plays', async () => {
    const step = `if (reply === 'throw') null.length; if (reply === 'loop') { await 0; for (;;); }
      if (reply === 'wait') await new Promise(() => {});
      return reply === 'nothing' ? undefined : { observation: '', reward: Number(reply), done: true };`;
    const world = ownWorld(moduleHost(runner(moduleWith(step), 1000)), 3);
    const play = async (reply) => {
      const game = await world.start(1);
      return game.step(reply).finally(game.close);
    };
    for (const [reply, message] of Object.entries({
      throw: 'stopped at line 4: TypeError',
      NaN: 'step returned NaN as its reward, which must be a finite number.',
      '1e300': 'below 3e38',
      nothing: 'step returned nothing, which must be { observation, reward, done }.',
      loop: /at line 4: .*endless loop/,
      wait: 'something that never comes',
    })) {
      const error = await play(reply).catch((thrown) => thrown);
      expect(error, reply).toBeInstanceOf(ServiceError);
      expect(error.message).toMatch(message);
    }
    expect(await play('2')).toMatchObject({ reward: 2, stop: 'success' });
  }, 60_000);
});

test('a module of another form is refused', async () => {
  const describing = async (code) => describeModule(await sandboxedInstance(code));
  await expect(describing('export const start = () => {};')).rejects.toThrow('must be a module like');
  await expect(describing('export default { start() {} };')).rejects.toThrow('turnLimit must be');
  await expect(describing('\nexport default {')).rejects.toThrow('at line 2: SyntaxError');
});

test('parts that fall short of the reward leave the rest as its outcome', async () => {
  const step = 'return { reward: 1, done: true, success: false, parts: { format: 0.25 } };';
  const game = await ownWorld(moduleHost(RUNNERS.sandbox(moduleWith(step))), 3).start(1);
  expect(await game.step('')).toEqual({ reward: 1, parts: { format: 0.25, outcome: 0.75 }, stop: 'failure' });
  game.close();
});

describe('the checker', () => {
  const doubts = async (host, turnLimit = 3) =>
    (await checkEnvironment(host, turnLimit))
      .filter(({ status }) => status === 'failed' || status === 'warning')
      .map(({ check, status, message }) => `${check}: ${status}. ${message}`);

  /** A host in this process, whose games share all that a careless server's would. */
  const hostOf =
    (step, observation = (seed) => `Task ${seed}`) =>
    async (seed) => {
      let turn = 0;
      return {
        opening: { observation: observation(seed) },
        step: async (reply) => step(++turn, reply),
        close() {},
      };
    };
  const fine = { observation: '', reward: 0, done: true };
  let count = 0;

  test.each(['guess', 'corridor', 'treasure'])('passes the example %s', async (name) => {
    const take = RUNNERS.sandbox(readFileSync(`examples/${name}.mjs`, 'utf8'));
    expect(await doubts(moduleHost(take), (await describeModule(await take())).turnLimit)).toEqual([]);
  });

  test.each([
    [
      hostOf(
        () => fine,
        () => `Task ${count++}`,
      ),
      /^Is deterministic: failed.*first observation.*ignores its seed/,
    ],
    [hostOf(() => ({ ...fine, reward: count++ })), /^Is deterministic: failed.*turn 1's reward.*all luck/],
    [
      hostOf(
        () => fine,
        () => 'Task',
      ),
      /^Uses its seed: warning/,
    ],
    [hostOf(() => ({ ...fine, done: false })), /^Ends in time: warning.*ever return done/],
    [hostOf((turn) => ({ ...fine, done: turn === 4 })), /^Ends in time: warning.*on turn 4.*too low/],
    [
      hostOf((_, reply) => ({ ...fine, reward: parseInt(reply) })),
      /^Gives finite rewards: failed.*NaN.*the reply ""/,
    ],
    [
      hostOf(() => ({ observation: '', reward: 0, terminated: true })),
      /^Plays without a fault: failed.*nothing as its done/,
    ],
    [
      hostOf(
        () => fine,
        () => ({ board: [] }),
      ),
      /^Plays without a fault: failed.*as its observation/,
    ],
  ])('names the mistake of broken environment %#', async (host, message) => {
    expect(await doubts(host)).toEqual([expect.stringMatching(message)]);
  });
});
