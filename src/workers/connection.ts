import { wrap } from 'comlink';
import { WorkerDied } from '../core/errors';
import type { Allowed } from './allowed';
import type { Shell } from './worker';

export type Calls<Role> = {
  [Name in keyof Role]: Role[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Connection<Role> {
  /** The role's exported functions. Wrap a callback in comlink's `proxy`. */
  api: Calls<Role>;
  /** Tells it which of the users' code it may run. */
  allow(agreed: Allowed): void;
  isAlive(): boolean;
  /** Ends the worker at once. Calls in flight reject with WorkerDied. */
  close(): void;
}

/** Unlike a bare comlink proxy, whose calls would hang, these reject when the worker dies. */
export function connect<Role>(worker: Worker, role: string): Connection<Role> {
  const shell = wrap<Shell>(worker);
  const inFlight = new Set<(error: Error) => void>();
  let death: Error | undefined;
  const die = (cause: string): void => {
    death ??= new WorkerDied(`The ${role} worker ${cause}.`);
    worker.terminate();
    for (const reject of inFlight) reject(death);
    inFlight.clear();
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

  const call = (method: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (death) return reject(death);
      inFlight.add(reject);
      void shell
        .call(method, ...args)
        .then(resolve, reject)
        .finally(() => inFlight.delete(reject));
    });
  const api = new Proxy({} as Calls<Role>, {
    // Without a `then`, the proxy can be the result of a promise.
    get: (_, method: string) => (method === 'then' ? undefined : (...args: unknown[]) => call(method, args)),
  });
  return {
    api,
    allow: (agreed) => void shell.allow(agreed),
    isAlive: () => !death,
    close: () => die('was closed'),
  };
}

/** For use inside a worker, which starts another from its own script. */
export function openNestedWorker<Role>(role: string): Connection<Role> {
  return connect(new Worker(self.location.href, { type: 'module', name: role }), role);
}
