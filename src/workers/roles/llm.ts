/** Talks to a remote model. The SDK and tfjs load only when a request is to be sent. */
import { loadArena, type Job } from '../../play/job';
import type { Listener, Outcome } from '../../play/loop';
import { mostRequests } from '../../play/plan';
import type { Setup } from '../../training/rollouts/spec';
import type { Run } from '../../training/run';

let stopping = new AbortController();

/** Also checks that the setup loads, so that a bad data set is refused before anything is spent. */
export async function requestBound(setup: Setup, judged: boolean): Promise<number> {
  return mostRequests(setup.config, (await loadArena(setup, judged)).stepLimit, judged);
}

export async function listModels(connection: Job['policy']): Promise<string[]> {
  return (await import('../../play/probe')).listModels(connection, stopping.signal);
}

export async function testConnection(connection: Job['policy'], limits: Job['limits']): Promise<string> {
  return (await import('../../play/probe')).testConnection(connection, limits, stopping.signal);
}

export async function play(
  run: Run,
  job: Job,
  onBatch: Listener['onBatch'],
  onRetry: Listener['onRetry'],
): Promise<Outcome> {
  const { signal } = stopping;
  const [{ startBackend }, { playRemote }] = await Promise.all([
    import('../../training/backend'),
    import('../../play/loop'),
  ]);
  // A batch here is a few hundred numbers, too few to repay a faster backend's start-up.
  await startBackend('cpu');
  return playRemote(run, job, signal, { onBatch, onRetry });
}

/** Aborts all that has been asked for so far. */
export function stop(): void {
  stopping.abort();
  stopping = new AbortController();
}
