import { useEffect, useState } from 'react';
import { messageOf } from '../../../../core/errors';
import { randomId } from '../../../components/randomId';
import { inWorker } from './session';

/** A request that sets a connection up. It gives the worker `id`, by which it is cancelled there. */
export type Probe = (id: string, cancelled: AbortSignal) => Promise<string>;

interface Attempt<Kind> {
  kind: Kind;
  /** The values that it was made with. */
  of: string;
  since: number;
  controller: AbortController;
}

interface Probing<Kind> {
  busy?: Attempt<Kind>;
  result?: { text: string; failed: boolean };
  start(kind: Kind, probe: Probe): void;
  cancel(): void;
}

/** One probe at a time. It belongs to the `values` that it began with, and ends when they change. */
export function useProbe<Kind>(values: string): Probing<Kind> {
  const [busy, setBusy] = useState<Attempt<Kind>>();
  const [result, setResult] = useState<{ of: string; text: string; failed: boolean }>();
  if (busy && busy.of !== values) setBusy(undefined);
  useEffect(() => () => busy?.controller.abort(), [busy]);

  const start = async (kind: Kind, probe: Probe): Promise<void> => {
    const id = randomId();
    const controller = new AbortController();
    const { signal } = controller;
    signal.addEventListener(
      'abort',
      () => void inWorker((api) => api.cancelProbe(id)).catch(() => undefined),
    );
    setBusy({ kind, of: values, since: Date.now(), controller });
    setResult(undefined);
    const ending = await probe(id, signal).then(
      (text) => ({ text, failed: false }),
      (error) => ({ text: messageOf(error), failed: true }),
    );
    if (signal.aborted) return;
    setResult({ of: values, ...ending });
    setBusy(undefined);
  };
  return {
    busy,
    result: result?.of === values ? result : undefined,
    start,
    cancel: () => setBusy(undefined),
  };
}
