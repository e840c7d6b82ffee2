/** Threads that help to parse a log. Each runs this same module. */
import { isMainThread, parentPort, Worker, workerData, type MessagePort } from 'node:worker_threads';
import { expose, wrap, type Endpoint } from 'comlink';
import { failingCalls } from '../core/calls';
import { messageOf, WorkerDied } from '../core/errors';
import { HELPER } from '../logs/read/helper';
import type { Helper, Jobs } from '../logs/read/team';
import { printAside } from './output';

const ROLE = 'log helper';
/** For `npm run lab`, as tsx does not follow into a thread by itself. */
const FROM_SOURCE = `import('tsx/esm/api').then(({ register }) => (register(), import(${JSON.stringify(import.meta.url)})))`;

function endpointOf(port: Worker | MessagePort): Endpoint {
  const target = new EventTarget();
  port.on('message', (data) => target.dispatchEvent(new MessageEvent('message', { data })));
  return Object.assign(target, { postMessage: port.postMessage.bind(port) as Endpoint['postMessage'] });
}

export function startHelper(): Helper {
  const worker = import.meta.url.endsWith('.ts')
    ? new Worker(FROM_SOURCE, { workerData: ROLE, eval: true })
    : new Worker(new URL(import.meta.url), { workerData: ROLE });
  const remote = wrap<Record<string, (...args: unknown[]) => unknown>>(endpointOf(worker));
  const { api, fail } = failingCalls<Jobs>((method, args) => remote[method](...args));
  worker.on('error', (error) =>
    printAside(`warning: a helper thread failed, so reading is slower: ${messageOf(error)}`),
  );
  worker.on('exit', () => fail(new WorkerDied('A helper thread ended.')));
  return { api, close: () => void worker.terminate() };
}

if (!isMainThread && workerData === ROLE) expose(HELPER, endpointOf(parentPort!));
