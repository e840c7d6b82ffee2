import { wrap } from 'comlink';
import { failingCalls, type Calls } from '../core/calls';
import { WorkerDied } from '../core/errors';
import type { Allowed } from './allowed';
import type { Shell } from './worker';

export interface Connection<Role> {
  /** The role's exported functions. Wrap a callback in comlink's `proxy`. */
  api: Calls<Role>;
  /** Tells it which of the users' code it may run. */
  allow(agreed: Allowed): void;
  isAlive(): boolean;
  /** Ends the worker at once. Calls in flight reject with WorkerDied. */
  close(): void;
}

/** Its calls reject when the worker dies. */
export function connect<Role>(worker: Worker, role: string): Connection<Role> {
  const shell = wrap<Shell>(worker);
  const { api, fail, hasFailed } = failingCalls<Role>((method, args) => shell.call(method, ...args));
  const die = (cause: string): void => {
    worker.terminate();
    fail(new WorkerDied(`The ${role} worker ${cause}.`));
  };

  worker.addEventListener('error', (event) => {
    event.preventDefault();
    die(event.message ? `crashed: ${event.message}` : 'could not be loaded');
  });
  const lock = `worker ${Math.random()}`;
  void shell
    .holdLock(lock)
    .then(() =>
      navigator.locks.request(lock, () => die('was stopped by the browser, perhaps for lack of memory')),
    );

  return {
    api,
    allow: (agreed) => void shell.allow(agreed),
    isAlive: () => !hasFailed(),
    close: () => die('was closed'),
  };
}

/** For use inside a worker, which starts another from its own script. */
export function openNestedWorker<Role>(role: string): Connection<Role> {
  return connect(new Worker(self.location.href, { type: 'module', name: role }), role);
}
