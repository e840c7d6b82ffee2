import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { trainCommand } from '../../src/cli/commands/train';
import { Guard } from '../../src/cli/guard';
import { bridgeEnvironment, openBridge } from '../../src/cli/tinker/bridge';
import { skyRlArguments } from '../../src/cli/tinker/skyrl';
import { tinkerRoutes } from '../../src/cli/tinker/socket';
import { BUILT_IN } from '../../src/training/registry';
import { printedBy, scratchFolder } from '../cli/run';
import { FAKE_PYTHON, MODEL, standInServer } from './standInServer';

const KEY = 'tml-a-secret-key';
const SMALL = ['batch.groups=1', 'batch.rollouts=2', 'evaluation.rollouts=1'].flatMap((one) => [
  '--set',
  one,
]);
const train = (...args) => printedBy(trainCommand(BUILT_IN), args);

let server, asides;
beforeEach(async () => {
  server = await standInServer();
  asides = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  vi.stubEnv('CREDIT_LAB_PYTHON', FAKE_PYTHON).stubEnv('TINKER_API_KEY', KEY);
});
afterEach(() => (server.close(), vi.unstubAllEnvs(), asides.mockRestore()));

const start = (...more) =>
  train('t3-numbers', '--model', MODEL, '--base-url', server.baseUrl, ...SMALL, ...more);

describe('train --model', () => {
  it('saves each update, resumes after a restart, and exports the adapter', async () => {
    const folder = scratchFolder();
    const [out, adapter] = [join(folder, 'run.json'), join(folder, 'adapter')];
    server.after = (method) => {
      if (method === 'optim_step' && server.states.size === 1) throw new Error('Model model_1 not loaded');
    };
    await expect(start('--updates', '2', '--out', out)).rejects.toThrow(
      /"optim_step".*may have been restarted/,
    );
    expect(asides.mock.lastCall[0]).toMatch(/^Update 1 is saved/);
    const file = readFileSync(out, 'utf8');
    expect([KEY, '127.0.0.1'].filter((secret) => file.includes(secret))).toEqual([]);
    expect([...server.keys]).toEqual(['tml-local']);

    const calls = server.calls.length;
    await expect(train('--resume', out)).rejects.toThrow(/trains two-words. To go on, give its server/);
    await expect(train('--resume', out, '--model', 'other')).rejects.toThrow(/keeps its model/);
    expect(server.calls).toHaveLength(calls);

    server.after = () => undefined;
    const flags = ['--base-url', `${server.baseUrl}/`, '--out', out, '--adapter', adapter, '--json'];
    const printed = JSON.parse(await train('--resume', out, ...flags));
    expect(printed).toMatchObject({ model: MODEL, updates: 2, rollouts: 4, after: { reward: 0 } });
    expect(server.paramsOf('open').map(({ state }) => state)).toEqual([
      undefined,
      'tinker://0/weights/update-1',
    ]);
    expect(readFileSync(join(adapter, 'adapter_model.safetensors'), 'utf8')).toBe('[0,0]');
    await expect(train('--resume', out, ...flags)).rejects.toThrow(/adapter_config.json: it exists already/);
  });

  it.each([
    [['--model', 'other'], /does not have other. It has two-words\./],
    [['--set', 'loss.entropy=0.1'], /^loss.entropy must be 0/],
    [['--estimator', 'gae'], /^credit.estimator cannot be gae/],
  ])('refuses %j before it makes an adapter', async (flags, message) => {
    await expect(start(...flags)).rejects.toThrow(message);
    expect(server.calls).toEqual([]);
  });

  it('says that a server is down, and what to install without Python', async () => {
    server.close();
    await expect(start()).rejects.toThrow(`No server answers at ${server.baseUrl}.`);
    vi.stubEnv('CREDIT_LAB_PYTHON', '').stubEnv('PATH', scratchFolder());
    await expect(start()).rejects.toThrow(/needs Python and the Tinker SDK. Install uv/);
    await expect(train('t3-numbers', '--model', MODEL)).rejects.toThrow(/needs Python.*Install uv/);
    await expect(train('t3-numbers', '--reply-tokens', '4')).rejects.toThrow(
      /^--reply-tokens is for a pretrained/,
    );
  });
});

describe('the bridge', () => {
  const NEVER = new Promise(() => undefined);
  const opening = async (timeout) => {
    await using bridge = await openBridge(
      { baseUrl: server.baseUrl, model: MODEL, timeout },
      { checkEvery: 20 },
    );
    return await bridge.tinker('open', { rank: 1, seed: 1 });
  };

  it('gives up on a server that goes away, or that gives no result', async () => {
    server.after = () => NEVER;
    await expect(opening(0.2)).rejects.toThrow(/gave no result in 0.2 s/);
    server.after = () => (server.close(), NEVER);
    await expect(opening(100)).rejects.toThrow(/has stopped answering/);
  });

  it('shows credentials to an https server only', () => {
    const given = { TINKER_API_KEY: KEY, CLOUDFLARE_ACCESS_CLIENT_SECRET: KEY, TINKER_CREDENTIAL_CMD: KEY };
    expect(Object.values(bridgeEnvironment(server.baseUrl, given))).not.toContain(KEY);
    expect(bridgeEnvironment('https://127.0.0.1', given)).toMatchObject(given);
  });

  it('starts SkyRL, which has no login, for this computer only', () => {
    expect(skyRlArguments(MODEL, 8, 'folder')).toContain('--host=127.0.0.1');
  });
});

it("relays the page's calls only with the token, and never an export", async () => {
  const guard = new Guard();
  const connect = vi.fn(async () => ({
    tinker: server.tinker,
    [Symbol.asyncDispose]: async () => undefined,
  }));
  const { handler, upgrade } = tinkerRoutes({ model: MODEL }, guard, connect);
  const http = createServer(handler).on('upgrade', upgrade).listen(0, '127.0.0.1');
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, 'listening');
  const route = `127.0.0.1:${http.address().port}/tinker`;
  const guarded = `${route}?token=${guard.token}`;

  expect((await fetch(`http://${route}`)).status).toBe(403);
  expect(await (await fetch(`http://${guarded}`)).json()).toEqual({ model: MODEL });
  await expect(once(new WebSocket(`ws://${route}`), 'open')).rejects.toThrow('403');
  await expect(once(new WebSocket(`ws://${guarded}`, { origin: 'null' }), 'open')).rejects.toThrow('403');
  expect(connect).not.toHaveBeenCalled();

  const socket = new WebSocket(`ws://${guarded}`);
  await once(socket, 'open');
  const ask = async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    return JSON.parse((await once(socket, 'message'))[0]);
  };
  expect(await ask('export', { folder: scratchFolder() })).toHaveProperty('error');
  expect(await ask('open', {})).toMatchObject({ id: 1, result: { stopTokens: [1] } });
  expect(server.calls.map(([method]) => method)).toEqual(['open']);
  socket.close();
});
