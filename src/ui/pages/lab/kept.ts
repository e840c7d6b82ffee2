/** What the tabs have worked out about the Lab's run. It outlasts a change of tab or page, and ends with the run. */
import { create } from 'zustand';
import { useLab } from '../../shell/currentRun/store';

const useValues = create<Record<string, unknown>>(() => ({}));
let ending = new AbortController();

useLab.subscribe((now, before) => {
  if (now.generation === before.generation) return;
  ending.abort();
  ending = new AbortController();
  useValues.setState({}, true);
});

/** Aborts when another run takes the page. */
export const untilNextRun = (): AbortSignal => ending.signal;

export type Keep<Value> = (next: Value | ((value: Value) => Value)) => void;

/** Like `useState`, under a name. Its setter works after the tab has closed, and does nothing once the run is gone. */
export function useKept<Value>(name: string, initial: Value): [Value, Keep<Value>] {
  const generation = useLab((lab) => lab.generation);
  const value = useValues((values) => values[name] as Value | undefined);
  const keep: Keep<Value> = (next) => {
    if (useLab.getState().generation !== generation) return;
    useValues.setState((values) => ({
      [name]: next instanceof Function ? next((values[name] as Value | undefined) ?? initial) : next,
    }));
  };
  return [value ?? initial, keep];
}
