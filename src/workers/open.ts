import { connect, type Connection } from './connection';
import EntryWorker from './worker?worker';

/** Starts `roles/<role>.ts` from the page: `openWorker<typeof import('./roles/learner')>('learner')`. */
export function openWorker<Role>(role: string): Connection<Role> {
  return connect(new EntryWorker({ name: role }), role);
}
