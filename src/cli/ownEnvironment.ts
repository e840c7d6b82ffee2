/** `--env`: the user's own environment. Only what the user names ever runs, whatever a run file holds. */
import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../core/errors';
import type { Dataset } from '../envs/contract';
import { ownEnvironment } from '../envs/own';
import {
  datasetOf,
  LONGEST_CODE,
  MOST_TURNS,
  OWN_ENVIRONMENT,
  SERVER_TURNS,
  sourceOf,
  type Host,
} from '../envs/own/host';
import { describeModule, moduleHost } from '../envs/own/module';
import { openEnvHost, readServerAddress, SERVER_LIMIT_MS, type Socket } from '../envs/own/openEnv';
import { ownWorld, type OwnBoard } from '../envs/own/world';
import { reconcile, type Changes } from '../training/config/edit';
import { presetConfig } from '../training/presets';
import { OWN_PRESET } from '../training/presets/own';
import type { Registry } from '../training/registry';
import type { Run } from '../training/run';
import { threadsOf } from './environmentThreads';
import { readText } from './files';
import { hashOfFiles } from './fingerprint';
import { wholeNumber } from './options';
import { printAside } from './output';
import { filesOf, importUserModule, tryUserModule } from './userModules';

const MODULE_LIMIT_MS = 10_000;

export interface EnvFlags {
  env?: string;
  envTimeout?: number;
  turnLimit?: number;
}

export function addEnvOptions(command: Command): Command {
  return command
    .option(
      '--env <file-or-address>',
      'your own environment: a module, or an OpenEnv server as ws://HOST:PORT',
    )
    .option(
      '--env-timeout <seconds>',
      `the longest that one of its steps may take (default: ${MODULE_LIMIT_MS / 1000} for a module, ${SERVER_LIMIT_MS / 1000} for a server)`,
      wholeNumber(1, 3600),
    )
    .option(
      '--turn-limit <n>',
      `the most turns of one of its tasks (default: a module's own, or ${SERVER_TURNS} for a server)`,
      wholeNumber(1, MOST_TURNS),
    );
}

export interface Named {
  /** What the run file keeps of it. */
  dataset: Dataset;
  host: Host;
}

async function openModule(path: string, { envTimeout, turnLimit }: EnvFlags): Promise<Named> {
  const code = (await readText(path, `the environment ${path}`)).replaceAll('\r\n', '\n');
  if (code.length > LONGEST_CODE)
    throw new InputError(
      `${path} is kept in the run file, so it may have at most a million characters. Import its data.`,
    );
  await tryUserModule(path, 'environment');
  const take = threadsOf(path, envTimeout ? 1000 * envTimeout : MODULE_LIMIT_MS);
  // A thread's error lacks the line of a syntax error, and that loader finds it.
  const first = await take().catch((error) =>
    importUserModule(path, 'environment').then(() => Promise.reject(error)),
  );
  const described = await describeModule(first);
  const imported = filesOf(path).filter((file) => ![resolve(path), realpathSync(path)].includes(file));
  const source = {
    code,
    ...(imported.length > 0 && { imports: hashOfFiles(imported) }),
    turnLimit: turnLimit ?? described.turnLimit,
  };
  return { dataset: datasetOf(described.name ?? basename(path), source), host: moduleHost(take) };
}

async function openServer(given: string, { envTimeout, turnLimit = SERVER_TURNS }: EnvFlags): Promise<Named> {
  const address = readServerAddress(given);
  const { WebSocket } = await import('ws');
  let hasSaid = false;
  const host = openEnvHost(address, {
    // A server that hangs would not answer a closing handshake either, and the command would wait for that.
    connect: () => new WebSocket(address, { closeTimeout: 1000 } as object) as Socket,
    limitMs: envTimeout && 1000 * envTimeout,
    onWaiting() {
      if (!hasSaid) printAside(`Other clients hold every session of ${address}. Waiting for one.`);
      hasSaid = true;
    },
  });
  return { dataset: datasetOf(new URL(address).host, { address, turnLimit }), host };
}

export function openNamed(env: string, flags: EnvFlags): Promise<Named> {
  return /^\w+:\/\/|^[\w.-]+:\d+(\/|$)/.test(env.trim()) ? openServer(env, flags) : openModule(env, flags);
}

/** A server may have moved, so it is known by how it opens a recorded task. */
async function opensAlike({ samples }: Run, host: Host): Promise<boolean> {
  const first = samples
    .flatMap(({ group }) => (group.environment === OWN_ENVIRONMENT ? group.rollouts : []))
    .map(({ episodes }) => episodes[0])
    .find((episode) => episode?.turns.length > 0);
  if (!first) return true;
  const game = await ownWorld(host, 1).start((first.board as OwnBoard).seed);
  game.close!();
  return game.observe().text === first.turns[0].observation;
}

async function refuseAnother(
  run: Run,
  { dataset, host }: Named,
  { env, turnLimit }: EnvFlags,
): Promise<void> {
  const [then, now] = [sourceOf(run.dataset)!, sourceOf(dataset)!];
  const refuse = (difference: string): never => {
    throw new InputError(`${env} is not the environment that this run was played in: ${difference}`);
  };
  if (turnLimit !== undefined && turnLimit !== then.turnLimit)
    throw new InputError(`This run keeps its turn limit of ${then.turnLimit}.`);
  if ('address' in then) {
    if (!('address' in now)) refuse(`that was the server at ${then.address}.`);
    else if (now.address !== then.address && !(await opensAlike(run, host)))
      refuse(`it opens the run's first task differently from ${then.address}.`);
    return;
  }
  if (!('code' in now)) return refuse(`that was the module ${run.dataset!.name}.`);
  if (now.code !== then.code) {
    const [was, is] = [then, now].map(({ code }) => code.split('\n'));
    const at = [...was, undefined].findIndex((line, index) => line !== is[index]);
    const shown = (line = ''): string => JSON.stringify(line.trim().slice(0, 100));
    refuse(
      `line ${at + 1} was ${shown(was[at])}, and is ${shown(is[at])} now. The run file holds the original, at dataset.content.code.`,
    );
  }
  if (now.imports !== then.imports) refuse('a file that it imports has changed.');
}

/**
 * The registry in which the environment of `--env` runs, and the dataset for a new run of it. With a recorded `run`,
 * the flag must name the environment that it was played in. Without the flag, the registry is returned as it is.
 */
export async function withEnvironment(
  flags: EnvFlags,
  registry: Registry,
  run?: Run,
): Promise<{ registry: Registry; dataset?: Dataset }> {
  const recorded = sourceOf(run?.dataset);
  if (flags.env === undefined) {
    if (recorded)
      throw new InputError(
        `This run was played in ${run!.dataset!.name}, an environment of its own, and only what you name is run. Add --env ${'address' in recorded ? recorded.address : 'with its file'}.`,
      );
    if (flags.envTimeout || flags.turnLimit)
      throw new InputError('--env-timeout and --turn-limit go with --env.');
    return { registry };
  }
  if (run && !recorded)
    throw new InputError(`This run was played in ${run.config.environment}, so it takes no --env.`);
  const named = await openNamed(flags.env, flags);
  if (run) await refuseAnother(run, named, flags);
  const environments = { ...registry.environments, [OWN_ENVIRONMENT]: ownEnvironment(() => named.host) };
  return { registry: { ...registry, environments }, dataset: run?.dataset ?? named.dataset };
}

/** The preset to start from, and the changes that move it to the user's environment, under those of `--set`. */
export function movedToOwn(preset = OWN_PRESET, changes: Changes = {}): [preset: string, changes: Changes] {
  if ((changes.environment ?? OWN_ENVIRONMENT) !== OWN_ENVIRONMENT)
    throw new InputError(
      '--env chooses the environment, so --set cannot. To play a second one, set mixWith.',
    );
  const moved = reconcile(presetConfig(preset), { environment: OWN_ENVIRONMENT, mixWith: 'none' });
  return [preset, { ...moved, ...changes }];
}
