/** The command line's pool. Its members are processes of this same program, so they have its registry. */
import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { availableParallelism } from 'node:os';
import { expose, wrap, type Endpoint } from 'comlink';
import { Command, Option } from 'commander';
import { failingCalls } from '../core/calls';
import { WorkerDied } from '../core/errors';
import { range } from '../core/math';
import type { Registry } from '../training/registry';
import { createJobs, type Jobs } from './jobs';
import { wholeNumber } from './options';
import { namedFiles } from './ownFiles';

const COMMAND = 'pool-member';

export const CORES = availableParallelism();

export const workersOption = (description: string): Option =>
  new Option('--workers <n>', description).argParser(wholeNumber(1, 256));

function endpointOf(peer: EventEmitter & { send?(message: object): unknown }): Endpoint {
  const target = new EventTarget();
  peer.on('message', (data) => target.dispatchEvent(new MessageEvent('message', { data })));
  return Object.assign(target, { postMessage: (message: object) => void peer.send!(message) });
}

/** It ends with the process that started it. */
export const poolMemberCommand = (registry: Registry): Command =>
  new Command(COMMAND).action(() => expose(createJobs(registry), endpointOf(process)));

function startMember(): { jobs: Jobs; close(): void } {
  // What a user's estimator prints goes to standard error, so that it cannot spoil JSON.
  const child = fork(process.argv[1], [COMMAND], {
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const remote = wrap<Record<string, (...args: unknown[]) => Promise<unknown>>>(endpointOf(child));
  const { api, fail } = failingCalls<Jobs>((method, args) => remote[method](...args));
  const die = (): void => fail(new WorkerDied('A worker process ended unexpectedly.'));
  child.on('exit', die).on('error', die);
  return { jobs: api as Jobs, close: () => void child.kill() };
}

/** Runs `work` with so many members, and then ends them. A pool of one is this process. */
export async function withPool<Result>(
  size: number,
  registry: Registry,
  work: (members: Jobs[]) => Promise<Result>,
): Promise<Result> {
  const members = size > 1 ? range(size).map(startMember) : [{ jobs: createJobs(registry), close() {} }];
  try {
    await Promise.all(members.map(({ jobs }) => jobs.start(namedFiles())));
    return await work(members.map(({ jobs }) => jobs));
  } finally {
    for (const member of members) member.close();
  }
}
