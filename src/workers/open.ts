import { connect, type Connection } from './connection';
import EntryWorker from './worker?worker';

const workers = new Set<Connection<unknown>>();
let allowed: string[] = [];

/** Every worker hears of it before its next call. */
export function allowInWorkers(code: string[]): void {
  allowed = code;
  for (const worker of workers) {
    if (worker.isAlive()) worker.allow(code);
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
