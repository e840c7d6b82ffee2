/** The one entry of every worker, so that they share their chunks. A worker's name picks its role. */
import { expose } from 'comlink';
import { allowed, type Allowed } from './allowed';

type Role = Record<string, (...args: unknown[]) => unknown>;

const role = import.meta.glob<Role>('./roles/*.ts')[`./roles/${self.name}.ts`]();

const shell = {
  call: async (method: string, ...args: unknown[]): Promise<unknown> => (await role)[method](...args),

  allow: (agreed: Allowed): void => void Object.assign(allowed, agreed),

  /** Takes a lock for life. Browsers send no event when they kill a worker, but they do free its locks. */
  holdLock: (name: string): Promise<void> =>
    new Promise((held) => void navigator.locks?.request(name, () => new Promise(() => held()))),
};

export type Shell = typeof shell;

expose(shell);
