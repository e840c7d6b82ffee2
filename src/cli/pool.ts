/** The command line's pool. Its members are processes of this same program, so they have its registry. */
import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { expose, wrap, type Endpoint } from 'comlink';
import { Command } from 'commander';
import { WorkerDied } from '../core/errors';
import { range } from '../core/math';
import type { Registry } from '../training/registry';
import { Arena } from '../training/rollouts/arena';
import { poolSource } from '../training/rollouts/pool';
import { localSource, type RolloutSource } from '../training/rollouts/source';
import type { Setup } from '../training/rollouts/spec';

const COMMAND = 'pool-member';

interface Member {
  load(setup: Setup): Promise<void>;
  call(method: keyof RolloutSource, args: unknown[]): Promise<unknown>;
}

function endpointOf(peer: EventEmitter & { send?(message: object): unknown }): Endpoint {
  const target = new EventTarget();
  peer.on('message', (data) => target.dispatchEvent(new MessageEvent('message', { data })));
  return Object.assign(target, { postMessage: (message: object) => void peer.send!(message) });
}

/** It ends with the process that started it. */
export const poolMemberCommand = (registry: Registry): Command =>
  new Command(COMMAND).action(() => {
    let source: RolloutSource;
    const member: Member = {
      async load(setup) {
        await (await import('../training/backend')).startBackend('wasm');
        source = localSource(await Arena.load(setup, { registry }));
      },
      call: (method, args) => Reflect.apply(source[method], source, args),
    };
    expose(member, endpointOf(process));
  });

export function startPool(
  { config, dataset }: Setup,
  size: number,
  registry: Registry,
): { source: RolloutSource; close(): void } {
  const children = range(size).map(() => fork(process.argv[1], [COMMAND], { serialization: 'advanced' }));
  const members = children.map((child) => {
    const member = wrap<Member>(endpointOf(child));
    const inFlight = new Set<(error: Error) => void>();
    const die = (): void =>
      inFlight.forEach((reject) => reject(new WorkerDied('A worker process ended unexpectedly.')));
    child.on('exit', die).on('error', die);
    let loaded: Promise<void> | undefined;
    const call =
      (method: keyof RolloutSource) =>
      (...args: unknown[]): Promise<never> =>
        new Promise((resolve, reject) => {
          inFlight.add(reject);
          void (loaded ??= member.load({ config, dataset }))
            .then(() => member.call(method, args) as Promise<never>)
            .then(resolve, reject)
            .finally(() => inFlight.delete(reject));
        });
    return {
      batch: call('batch'),
      tallies: call('tallies'),
      replay: call('replay'),
      gradients: call('gradients'),
    };
  });
  return { source: poolSource(members, registry), close: () => children.forEach((child) => child.kill()) };
}
