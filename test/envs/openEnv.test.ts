import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { ServiceError } from '../../src/core/errors';
import { openEnvHost, readServerAddress } from '../../src/envs/own/openEnv';
import { ownWorld } from '../../src/envs/own/world';
import { startOpenEnv } from './openEnvServer';

async function served(start, serverOptions?, options?) {
  const server = await startOpenEnv(start, serverOptions);
  onTestFinished(server.close);
  const connect = (address) => new WebSocket(address);
  const worldOf = () => ownWorld(openEnvHost(server.address, { connect, ...options }), 5);
  return { server, world: worldOf(), worldOf };
}

const echo = (seed) => ({
  observation: { text: `Task ${seed}`, metadata: {} },
  step: (reply) => ({ observation: { text: `${seed} ${reply}` }, reward: true, done: true }),
});

test('games wait for the one session, learn the name of the action, and get their own rewards', async () => {
  const { server, world } = await served(echo, { field: 'move' });
  const play = async (seed) => {
    const game = await world.start(seed);
    const { reward, stop } = await game.step('hi');
    game.close();
    return [game.observe().text, reward, stop];
  };
  const seeds = [1, 2, 3, 4, 5, 6];
  expect(await Promise.all(seeds.map(play))).toEqual(seeds.map((seed) => [`${seed} hi`, 1, 'success']));
  expect(server.refused).toBeGreaterThan(0);
});

test("another client's session is waited for, but not for ever", async () => {
  const { world, worldOf } = await served(echo, {}, { patienceMs: 2000 });
  const held = await worldOf().start(1);
  const waiting = world.start(2);
  setTimeout(held.close, 50);
  expect((await waiting).observe().text).toBe('Task 2');

  const { worldOf: impatient } = await served(echo, {}, { patienceMs: 20 });
  await impatient().start(1);
  await expect(impatient().start(2)).rejects.toThrow('had no free session');
});

test.each([
  ['hang', () => 'hang', 'gave no answer within 1 seconds'],
  ['disconnect', () => 'drop', 'disconnected'],
  ['throw', () => JSON.parse('{'), /stopped: .*JSON.*\(EXECUTION_ERROR\)/],
  [
    'reward of text',
    () => ({ observation: { text: '' }, reward: 'high', done: true }),
    '"high" as its reward',
  ],
])('a %s is a fault of the service', async (name, step, message) => {
  const { world } = await served(
    (seed) => ({ ...echo(seed), step }),
    {},
    name === 'hang' && { limitMs: 1000 },
  );
  const stepping = (await world.start(1)).step('');
  await expect(stepping).rejects.toThrow(message);
  await expect(stepping).rejects.toBeInstanceOf(ServiceError);
});

test('a server that is not there is named', async () => {
  const { server, world } = await served(echo);
  await server.close();
  await expect(world.start(1)).rejects.toThrow(`${server.address} could not be reached`);
});

test.each([
  [{ echoed: 'Hello' }, 'Hello', undefined],
  [
    { text: 'Go', stalled: true, metadata: { found: ['a'], success: 'maybe' } },
    'Go',
    { stalled: true, found: ['a'] },
  ],
  [
    { prompt: 'Guess.', messages: [{ content: 'Guess.' }, { content: 'Higher.' }] },
    'Guess.\nHigher.',
    undefined,
  ],
  [{ state: [0, 1], stdout: 'ok', stderr: '' }, 'state: [0,1]\nstdout: ok', undefined],
])('the observation %j is read', async (observation, text, signals) => {
  const { world } = await served(() => ({
    observation,
    step: () => ({ observation, reward: null, done: false }),
  }));
  const game = await world.start(1);
  expect(await game.step('')).toEqual({ reward: 0, signals });
  expect(game.observe().text).toBe(text);
});

test('an address is read as people paste it, and holds no secret', () => {
  for (const given of ['127.0.0.1:8000', ' http://127.0.0.1:8000/ ', 'ws://127.0.0.1:8000/ws/'])
    expect(readServerAddress(given)).toBe('ws://127.0.0.1:8000/ws');
  expect(() => readServerAddress('ws://me:secret@127.0.0.1:8000')).toThrow('no password');
  expect(() => readServerAddress('ftp://127.0.0.1')).toThrow('looks like');
});
