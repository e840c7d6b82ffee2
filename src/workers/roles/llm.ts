/** Talks to a remote model. The SDK and tfjs load only when a request is to be sent. */
import type { Advantages } from '../../experiments/truth/agreement';
import type { Forked, ForkOptions, forkRun } from '../../experiments/truth/forkRun';
import type { Job } from '../../policies/llm/job';
import type { Listener, Outcome } from '../../training/players/llm';
import { mostRequests } from '../../training/players/llmRun';
import type { Run } from '../../training/run';
import { stopWaiting } from '../environments';
import { registry } from '../registry';

let stopping = new AbortController();
const probes = new Map<string, AbortController>();

export const requestBound: typeof mostRequests = (setup, judged) => mostRequests(setup, judged, registry);

async function probing<Result>(
  id: string,
  work: (module: typeof import('../../policies/llm/probe'), signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  probes.set(id, controller);
  try {
    return await work(await import('../../policies/llm/probe'), controller.signal);
  } finally {
    probes.delete(id);
  }
}

export function listModels(id: string, connection: Job['policy']): Promise<string[]> {
  return probing(id, (probe, signal) => probe.listModels(connection, signal));
}

export function testConnection(
  id: string,
  connection: Job['policy'],
  limits: Job['limits'],
): Promise<string> {
  return probing(id, (probe, signal) => probe.testConnection(connection, limits, signal));
}

/** Leaves a run that is being played alone. */
export function cancelProbe(id: string): void {
  probes.get(id)?.abort();
}

export async function play(
  run: Run,
  job: Job,
  onBatch: Listener['onBatch'],
  onRetry: Listener['onRetry'],
  onWarning: Listener['onWarning'],
  onWaiting: Listener['onWaiting'],
): Promise<Outcome> {
  const { signal } = stopping;
  const [{ startBackend }, { playRemote }] = await Promise.all([
    import('../../training/backend'),
    import('../../training/players/llm'),
  ]);
  // A batch here is a few hundred numbers, too few to repay a faster backend's start-up.
  await startBackend('cpu');
  return playRemote(run, job, signal, { onBatch, onRetry, onWarning, onWaiting }, registry);
}

export async function fork(
  run: Run,
  job: Job,
  earlier: Forked,
  onFork: ForkOptions['onFork'],
): ReturnType<typeof forkRun> {
  const { signal } = stopping;
  return (await import('../../experiments/truth/forkRun')).forkRun(run, job, earlier, {
    signal,
    onFork,
    registry,
  });
}

export async function advantages(
  run: Pick<Run, 'config' | 'samples'>,
  named?: string[],
): Promise<Advantages> {
  await (await import('../../training/backend')).startBackend('cpu');
  return (await import('../../experiments/truth/advantages')).advantagesOn(run, named, registry);
}

/** Aborts the run that is being played or forked. */
export function stop(): void {
  stopping.abort();
  stopWaiting();
  stopping = new AbortController();
}
