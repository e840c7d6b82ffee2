/** Runs the Python bridge to one Tinker server, and turns each way in which that can fail into a plain message. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../../core/errors';
import { withoutKey } from '../../policies/llm/connection';
import { Calls, type Method, type ModelLimits, type Tinker } from '../../policies/tinker/api';
import { packageRoot } from '../packageRoot';
import { printAside } from '../output';
import { isUp } from './health';
import { pythonWithSdk } from './python';

export interface Server {
  baseUrl: string;
  model: string;
  /** Seconds in which it must answer something. */
  timeout: number;
  /** Why a server that this command started has ended, if it has. */
  ended?(): string | undefined;
}

export interface Bridge extends AsyncDisposable {
  tinker: Tinker;
}

/** The SDK wants a key of this form even where the server has no login. */
const NO_KEY = 'tml-local';
const MISSED_CHECKS = 3;
const SLOW_MS = 60_000;

/** The SDK sends every credential that it finds, so a server without TLS is shown none. */
export function bridgeEnvironment(baseUrl: string, given = process.env): NodeJS.ProcessEnv {
  const isSecure = baseUrl.startsWith('https:');
  const kept = Object.entries(given).filter(([name]) => isSecure || !/^(TINKER|CLOUDFLARE)_/.test(name));
  return {
    ...Object.fromEntries(kept),
    TINKER_API_KEY: (isSecure && given.TINKER_API_KEY?.trim()) || NO_KEY,
    TINKER_TELEMETRY: '0',
    PYTHONPATH: join(packageRoot(), 'python', 'src'),
  };
}

const REMEDIES: [RegExp, string][] = [
  [/\b40[13]\b|api.key/i, 'Set TINKER_API_KEY to its key, which is sent to https addresses only.'],
  [
    /checkpoint.*not found/i,
    'It does not hold this run’s saved state. Resume on the server that trained the run.',
  ],
  [
    /Maximum number of LoRA adapters/,
    'Other runs hold all its adapters. SkyRL frees that of a killed run within 6 minutes.',
  ],
  [/model.*not (found|loaded)|(session|future) not found/i, 'It may have been restarted.'],
];

function explained(baseUrl: string, method: Method, cause: string): string {
  const [, remedy = ''] = REMEDIES.find(([pattern]) => pattern.test(cause)) ?? [];
  const short = cause
    .replace(/\s+/g, ' ')
    .slice(0, 400)
    .replace(/\.? ?$/, '.');
  return `The server at ${baseUrl} failed in "${method}": ${short} ${remedy}`.trim();
}

/** The SDK retries a dead server for minutes, and waits for a stuck one for ever. */
async function watch(
  calls: Calls,
  server: Server,
  quietSince: () => number,
  { signal, checkEvery }: { signal: AbortSignal; checkEvery: number },
): Promise<string> {
  const { baseUrl, timeout } = server;
  let [missed, warned] = [0, false];
  for (;;) {
    await sleep(checkEvery, undefined, { signal, ref: false });
    if (!calls.isWaiting) continue;
    missed = (await isUp(baseUrl)) ? 0 : missed + 1;
    if (missed >= MISSED_CHECKS) return server.ended?.() ?? `The server at ${baseUrl} has stopped answering.`;
    const quiet = performance.now() - quietSince();
    if (calls.isWaiting && quiet > 1000 * timeout)
      return `The server at ${baseUrl} gave no result in ${timeout} s. If it is only slow, raise --timeout.`;
    if (quiet > SLOW_MS && !warned)
      printAside('Waiting for the server. JAX compiles each new length once, which can take minutes.');
    warned ||= quiet > SLOW_MS;
  }
}

/** `python` is the command that runs Python, and `checkEvery` is in milliseconds. */
export async function openBridge(
  server: Server,
  { python = pythonWithSdk(), checkEvery = 2000 } = {},
): Promise<Bridge> {
  const { baseUrl, model } = server;
  const [program, ...args] = python;
  if (!(await isUp(baseUrl)))
    throw new InputError(
      server.ended?.() ?? `No server answers at ${baseUrl}. Start it, or correct --base-url.`,
    );
  const env = bridgeEnvironment(baseUrl);
  const hidden = (text: string): string => withoutKey(text, env.TINKER_API_KEY!);
  // -P keeps a tinker.py in the user's folder from being imported.
  const child = spawn(program, [...args, '-P', '-m', 'credit_lab.tinker_bridge', baseUrl, model], { env });
  let [lastWords, heardAt] = ['', performance.now()];
  let failure: string | undefined;
  const calls = new Calls((line) => child.stdin.write(`${line}\n`));
  const fail = (message: string): void => calls.fail((failure ??= message));

  createInterface(child.stdout).on('line', (line) => ((heardAt = performance.now()), calls.receive(line)));
  createInterface(child.stderr).on('line', (line) => (lastWords = line.trim() || lastWords));
  child.stdin.on('error', () => undefined);
  const closed = once(child, 'close').then(
    () => fail(`The Python bridge has stopped. ${hidden(lastWords)}`.trim()),
    (error) => fail(`Python could not be started. ${messageOf(error)}`),
  );
  const closing = new AbortController();
  watch(calls, server, () => heardAt, { signal: closing.signal, checkEvery }).then(fail, () => undefined);

  const call: Tinker = (method, params) => {
    if (!calls.isWaiting) heardAt = performance.now();
    return calls.call(method, params).catch((error) => {
      throw new InputError(failure ?? explained(baseUrl, method, hidden(messageOf(error))));
    });
  };

  /** SkyRL takes any model's name, and would silently train its own. */
  async function open(params: Parameters<Tinker>[1]): Promise<ModelLimits> {
    const models = await call('models', {});
    const offered = models.find(({ name }) => name === model);
    if (!offered)
      throw new InputError(
        `The server at ${baseUrl} does not have ${model}. It has ${models.map(({ name }) => name).join(', ') || 'no model'}.`,
      );
    const limits = await call('open', params as never);
    return { ...limits, contextTokens: offered.contextTokens ?? limits.contextTokens };
  }

  return {
    tinker: ((method, params) => (method === 'open' ? open(params) : call(method, params))) as Tinker,
    async [Symbol.asyncDispose]() {
      closing.abort();
      child.stdin.end();
      // It frees its adapter as it ends, unless it is stuck.
      const stuck = setTimeout(() => child.kill(), 10_000);
      await closed;
      clearTimeout(stuck);
    },
  };
}
