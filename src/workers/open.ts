import { range } from '../core/math';
import type { Allowed } from './allowed';
import type { Calls } from '../core/calls';
import { connect, type Connection } from './connection';
import EntryWorker from './worker?worker';

const workers = new Set<Connection<unknown>>();
const allowed: Allowed = { code: [], environments: [] };

/** Every worker hears of it before its next call. */
export function allowInWorkers(agreed: Partial<Allowed>): void {
  Object.assign(allowed, agreed);
  for (const worker of workers) {
    if (worker.isAlive()) worker.allow(allowed);
    else workers.delete(worker);
  }
}

/** Starts `roles/<role>.ts` from the page: `openWorker<typeof import('./roles/learner')>('learner')`. */
export function openWorker<Role>(role: string): Connection<Role> {
  const worker = connect<Role>(new EntryWorker({ name: role }), role);
  workers.add(worker);
  allowInWorkers(allowed);
  return worker;
}

/** Works with so many workers, or one a core if that is fewer. They are closed at the end, or as soon as `signal` aborts. */
export async function withWorkers<Role>(
  role: string,
  count: number,
  signal: AbortSignal,
  work: (apis: Calls<Role>[]) => Promise<unknown>,
): Promise<void> {
  const pool = range(Math.min(count, navigator.hardwareConcurrency)).map(() => openWorker<Role>(role));
  const close = (): void => pool.forEach((worker) => worker.close());
  signal.addEventListener('abort', close);
  await work(pool.map(({ api }) => api)).finally(close);
}

/** A worker that stays open between calls. It starts on first use, and again after it has died. */
export function standingWorker<Role>(role: string): () => Connection<Role> {
  let worker: Connection<Role> | undefined;
  return () => (worker?.isAlive() ? worker : (worker = openWorker(role)));
}
