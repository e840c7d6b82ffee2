/** A SkyRL server on this computer, which lives as long as the command that started it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors';
import { printAside } from '../output';
import { isUp } from './health';
import { TINKER_SDK, TRANSFORMERS, uvRun } from './python';

/** This flax fails to import on jax 0.12. */
const PACKAGES = ['skyrl[tinker,jax]==0.5.0', TINKER_SDK, TRANSFORMERS, 'jax==0.11.2', 'flax==0.12.12'];

export const uvWithSkyRl = (): string[] => uvRun(PACKAGES);

/** SkyRL has no login, and by default listens on every interface. */
const HOST = '127.0.0.1';
/** Fixed, so that it also keeps two servers from sharing one database. */
const PORT = 4870;

/**
 * Runs its arguments until its input closes, which happens even when the command is killed. It then ends their whole
 * process group at once: SkyRL's own shutdown frees the port first, and its engine would take the next server's requests.
 */
const SUPERVISOR = `
  const [program, ...args] = process.argv.slice(1);
  const server = require('node:child_process').spawn(program, args, { stdio: ['ignore', 1, 2], detached: true });
  const end = () => {
    try { process.kill(-server.pid, 'SIGKILL'); } finally { process.exit(1); }
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end);
  process.stdin.resume().on('close', end);
  server.on('exit', end);`;

const home = (): string => resolve(process.env.CREDIT_LAB_HOME || join(homedir(), '.credit-lab'));

/** It holds the server's database, its saved states and its log. */
export const skyRlFolder = (model: string): string => join(home(), 'skyrl', model.replace(/[^\w-]+/g, '_'));

export function skyRlArguments(model: string, rank: number, folder: string): string[] {
  // One adapter is the base model, and a killed run holds another until its session times out.
  // Fixed batch sizes keep down the number of shapes that JAX compiles.
  const backend = {
    max_lora_adapters: 3,
    max_lora_rank: rank,
    train_micro_batch_size: 4,
    sample_max_num_sequences: 8,
  };
  const options = {
    backend: 'jax',
    'base-model': model,
    host: HOST,
    port: PORT,
    'database-url': `sqlite:///${join(folder, 'server.sqlite')}`,
    'checkpoints-base': join(folder, 'states'),
    'backend-config': JSON.stringify(backend),
  };
  return ['-m', 'skyrl.tinker.api', ...Object.entries(options).map(([name, value]) => `--${name}=${value}`)];
}

async function isFree(): Promise<boolean> {
  const probe = createServer().listen(PORT, HOST);
  return once(probe, 'listening').then(
    () => once(probe.close(), 'close').then(() => true),
    () => false,
  );
}

export interface LocalServer extends Disposable {
  baseUrl: string;
  /** Why it ended, once it has. */
  ended(): string | undefined;
}

export async function startSkyRl(model: string, rank: number): Promise<LocalServer> {
  const baseUrl = `http://${HOST}:${PORT}`;
  const uv = uvWithSkyRl();
  // The server of a command that has just ended takes a moment to go.
  for (let tries = 0; !(await isFree()); tries++) {
    if (tries === 4)
      throw new InputError(`Port ${PORT} is in use. If that is a SkyRL server, give --base-url ${baseUrl}.`);
    await sleep(500);
  }
  const folder = skyRlFolder(model);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const logFile = join(folder, 'server.log');
  printAside(`Starting SkyRL at ${baseUrl}. Its saved states and its log are in ${folder}.`);
  printAside('The first start downloads its packages and the model, which can take several gigabytes.');

  const log = openSync(logFile, 'w');
  const child = spawn(process.execPath, ['-e', SUPERVISOR, ...uv, ...skyRlArguments(model, rank, folder)], {
    stdio: ['pipe', log, log],
    env: {
      JAX_COMPILATION_CACHE_DIR: join(home(), 'compiled'),
      JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS: '0',
      ...process.env,
    },
  });
  closeSync(log);
  child.unref();
  (child.stdin as Socket).unref();

  const ended = (): string | undefined => {
    if (child.exitCode === null && child.signalCode === null) return undefined;
    const cause = readFileSync(logFile, 'utf8')
      .match(/^ *(?:[\w.]*Error|error): .*$/gm)
      ?.at(-1);
    return `SkyRL has stopped${cause ? ` with "${cause.trim()}"` : ''}. Its log is ${logFile}.`;
  };
  while (!(await isUp(baseUrl))) {
    const cause = ended();
    if (cause) throw new InputError(cause);
    await sleep(500);
  }
  return { baseUrl, ended, [Symbol.dispose]: () => child.stdin!.destroy() };
}
