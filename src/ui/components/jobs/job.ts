/** Work in the background that can be cancelled and may fail. */
import { messageOf } from '../../../core/errors';

export interface Job {
  running: boolean;
  error?: string;
  cancel(): void;
}

export type Work = (signal: AbortSignal) => Promise<unknown>;

export const IDLE: Job = { running: false, error: undefined, cancel() {} };

/** Calls `show` at the start, and once more at a cancel, a failure or the end. The work's signal aborts on all three. */
export function startJob(show: (job: Job) => void, work: Work): Job {
  const stopping = new AbortController();
  const end = (error?: string): void => {
    if (stopping.signal.aborted) return;
    stopping.abort();
    show({ ...IDLE, error });
  };
  const job = { running: true, error: undefined, cancel: () => end() };
  show(job);
  work(stopping.signal).then(job.cancel, (error) => end(messageOf(error)));
  return job;
}
