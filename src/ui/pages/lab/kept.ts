/** The state of the Lab's tabs, which belongs to the run on the page and outlasts a change of tab or page. */
import { useCallback } from 'react';
import { create } from 'zustand';
import { IDLE, startJob, type Job, type Work } from '../../components/jobs/job';
import { keepParts, keyOfRun, loadParts, useResult } from '../../shell/results/results';
import { useLab } from '../../shell/currentRun/store';

const useValues = create<Record<string, unknown>>(() => ({}));
let ending = new AbortController();

useLab.subscribe((now, before) => {
  if (now.generation === before.generation) {
    // The run goes on as a copy, since another tab saved it.
    if (now.id !== before.id)
      void loadParts(keyOfRun(before.id)).then((parts) => keepParts(keyOfRun(now.id), parts));
    return;
  }
  ending.abort();
  ending = new AbortController();
  useValues.setState({}, true);
});

/** Like `useState`, under a name. Its setter works after the tab has closed, and does nothing once the run is gone. */
export function useKept<Value>(name: string, initial: Value): [Value, (next: Value) => void] {
  const generation = useLab((lab) => lab.generation);
  const value = useValues((values) => values[name] as Value | undefined);
  const keep = useCallback(
    (next: Value) => useLab.getState().generation === generation && useValues.setState({ [name]: next }),
    [generation, name],
  );
  return [value ?? initial, keep];
}

/** Like `useKept`, but saved with the run: it is back after a reload, and whenever the run is opened. Plain data only. */
export function useSaved<Value>(name: string, initial: Value): [Value, (next: Value) => void] {
  const key = keyOfRun(useLab((lab) => lab.id));
  return [useResult<Value>(key).parts[name] ?? initial, (next) => keepParts(key, { [name]: next })];
}

/** A job that goes on while another tab is open, and is cancelled when another run takes the page. */
export function useKeptJob(name: string): [Job, (work: Work) => void] {
  const [job, show] = useKept(name, IDLE);
  return [job, (work) => ending.signal.addEventListener('abort', startJob(show, work).cancel)];
}
