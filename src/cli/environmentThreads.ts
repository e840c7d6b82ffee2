/**
 * Runs a user's environment in threads, one for each open game. A thread can be ended in the middle of a loop, and what
 * it throws or leaves behind touches no other game. Threads are used again, as forks start many games.
 */
import { Session, type Debugger } from 'node:inspector';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import { faultOf } from '../algorithms/advantages/methods/own';
import { HARNESS, type Instance } from '../envs/own/module';

const WHAT = 'environment';
/** Each takes about 10 MB. Further games wait their turn. */
const MOST_THREADS = 64;
const LOADING_LIMIT_MS = 30_000;
const PAUSE_LIMIT_MS = 1000;

/** What the module prints goes to standard error, where it cannot spoil JSON. */
const THREAD = `
const { parentPort, workerData: url } = require('node:worker_threads');
Object.defineProperty(process, 'stdout', { value: process.stderr });
globalThis.console = new console.Console(process.stderr);
Error.stackTraceLimit = 50;
import(url).then(({ default: own }) => {
  const harness = (${HARNESS})(own);
  const fail = (error) => parentPort.postMessage({
    thrown: { name: error?.name, message: String(error?.message ?? error), stack: error?.stack },
  });
  parentPort.on('message', (asked) => harness(...asked).then((text) => parentPort.postMessage({ text }), fail));
  parentPort.postMessage({ text: '' });
});`;

/** Where a busy thread is, in the form of a stack. Empty if it only waits. */
function stackOf(name: string): Promise<string> {
  const session = new Session();
  const scripts = new Map<string, string>();
  session.connect();
  return new Promise<string>((resolve) => {
    setTimeout(resolve, PAUSE_LIMIT_MS, '');
    session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
      if (!workerInfo.title.endsWith(name)) return;
      for (const [id, method] of ['Debugger.enable', 'Debugger.pause'].entries())
        session.post('NodeWorker.sendMessageToWorker', {
          sessionId,
          message: JSON.stringify({ id, method }),
        });
    });
    session.on('NodeWorker.receivedMessageFromWorker', ({ params: { message } }) => {
      const { method, params } = JSON.parse(message);
      if (method === 'Debugger.scriptParsed') scripts.set(params.scriptId, params.url);
      if (method !== 'Debugger.paused') return;
      const places = (params.callFrames as Debugger.CallFrame[]).map(({ location }) => location);
      resolve(
        places.map(({ scriptId, lineNumber }) => `${scripts.get(scriptId)}:${lineNumber + 1}`).join('\n'),
      );
    });
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  }).finally(() => session.disconnect());
}

type Thread = Pick<Instance, 'call'> & { isAlive(): boolean };

let started = 0;

async function startThread(url: string, limitMs: number): Promise<Thread> {
  const name = `${WHAT} ${++started}`;
  const worker = new Worker(THREAD, { eval: true, workerData: url, name, execArgv: [] });
  const faultIn = (thrown: unknown): Error => faultOf(thrown, basename(url), WHAT);
  let death: Error | undefined;
  let settle: (answer: string | Error) => void = () => {};
  const die = (thrown: unknown): void => {
    settle((death ??= faultIn(thrown)));
    void worker.terminate();
  };
  worker.on('message', ({ text, thrown }) => settle(thrown ? faultIn(thrown) : text));
  worker.on('error', die);
  worker.on('exit', () => die('it ended its process.'));
  // The timer of a call keeps the command alive, and an idle thread must not.
  worker.unref();

  const answer = (call: string, limit: number): Promise<string> =>
    new Promise((resolve, reject) => {
      if (death) return reject(death);
      const timer = setTimeout(async () => {
        const stack = await stackOf(name);
        const hint = stack ? 'Is there an endless loop?' : 'Does it wait for something that never comes?';
        const message = `${call} took more than ${limit / 1000} seconds. ${hint} --env-timeout allows longer.`;
        if (settle === own) die({ stack, message });
      }, limit);
      const own: typeof settle = (result) => {
        clearTimeout(timer);
        settle = () => {};
        if (result instanceof Error) reject(result);
        else resolve(result);
      };
      settle = own;
    });
  await answer('loading', LOADING_LIMIT_MS);
  return {
    call: (call, given) => (worker.postMessage([call, given]), answer(call, limitMs)),
    isAlive: () => !death,
  };
}

/** Gives out instances of the module. `limitMs` is for each call. */
export function threadsOf(path: string, limitMs: number): () => Promise<Instance> {
  const url = pathToFileURL(path).href;
  const slots = new PQueue({ concurrency: MOST_THREADS });
  let idle: Thread[] = [];
  return async () => {
    const freeSlot = await new Promise<() => void>((taken) => void slots.add(() => new Promise<void>(taken)));
    try {
      idle = idle.filter((thread) => thread.isAlive());
      const thread = idle.pop() ?? (await startThread(url, limitMs));
      return { call: thread.call, release: () => (idle.push(thread), freeSlot()) };
    } catch (error) {
      freeSlot();
      throw error;
    }
  };
}
