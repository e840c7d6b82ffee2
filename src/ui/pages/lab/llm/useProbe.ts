import { useEffect, useState } from 'react';
import { startJob, type Job } from '../../../components/jobs/job';
import { randomId } from '../../../components/randomId';
import { inWorker } from './session';

/** A request that sets a connection up. It gives the worker `id`, by which it is cancelled there. */
export type Probe = (id: string, cancelled: AbortSignal) => Promise<string>;

interface Attempt<Kind> extends Job {
  kind: Kind;
  /** The values that it was made with. */
  of: string;
  since: number;
  text?: string;
}

interface Probing<Kind> {
  busy?: Attempt<Kind>;
  result?: { text: string; failed: boolean };
  start(kind: Kind, probe: Probe): void;
  cancel(): void;
}

/** One probe at a time. It belongs to the `values` that it began with, and ends when they change. */
export function useProbe<Kind>(values: string): Probing<Kind> {
  const [latest, setLatest] = useState<Attempt<Kind>>();
  const current = latest?.of === values ? latest : undefined;
  useEffect(() => current?.cancel, [current]);
  const cancel = (): void => current?.cancel();

  const start = (kind: Kind, probe: Probe): void => {
    cancel();
    const [id, since] = [randomId(), Date.now()];
    let text: string | undefined;
    const show = (job: Job): void => setLatest({ ...job, kind, of: values, since, text });
    startJob(show, async (signal) => {
      signal.onabort = () => void inWorker((api) => api.cancelProbe(id)).catch(() => undefined);
      text = await probe(id, signal);
    });
  };
  const text = current?.error ?? current?.text;
  const result = text === undefined ? undefined : { text, failed: current?.error !== undefined };
  return { busy: current?.running ? current : undefined, result, start, cancel };
}
