import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { messageOf } from '../../core/errors';
import { runVariants, unstarted, type Results, type Variant } from './runVariants';

export interface Experiment {
  /** Of the variants, in the order of `results`. */
  labels: string[];
  results: Results;
  running: boolean;
  failure?: string;
  start(variants: Variant[], seeds: number[]): void;
  /** Goes on with the runs that a cancel left unfinished. */
  resume(): void;
  cancel(): void;
  /** Stops, and shows these in place of its own. */
  load(labels: string[], results: Results): void;
}

export type ExperimentStore = UseBoundStore<StoreApi<Experiment>>;

export function isComplete(results: Results): boolean {
  return results.length > 0 && results.flat().every((run) => run.after);
}

/** A store for variants trained on shared seeds. It goes on in the background while other pages are open. */
export function createExperiment(withSamples = false): ExperimentStore {
  let current: AbortController | undefined;
  return create<Experiment>((set, get) => ({
    labels: [],
    results: [],
    running: false,
    cancel: () => current?.abort(),
    load(labels, results) {
      current?.abort();
      current = undefined;
      set({ labels, results, running: false, failure: undefined });
    },
    start(variants, seeds) {
      get().load(
        variants.map(({ label }) => label),
        unstarted(variants, seeds),
      );
      get().resume();
    },
    resume() {
      const own = (current = new AbortController());
      const setIfCurrent = (state: Partial<Experiment>): void => void (current === own && set(state));
      set({ running: true, failure: undefined });
      runVariants(get().results, {
        signal: own.signal,
        withSamples,
        onProgress: (results) => setIfCurrent({ results }),
      })
        .catch((error) => setIfCurrent({ failure: messageOf(error) }))
        .finally(() => setIfCurrent({ running: false }));
    },
  }));
}
