import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { areaUnder, bestOf, learningRateGrid, TUNING_SEEDS } from '../../../experiments/race';
import { IDLE, startJob, type Job } from '../jobs/job';
import { runVariants, unstarted, type Results, type Variant } from './runVariants';

export interface Compared {
  /** Of the variants, in the order of `results`. */
  labels: string[];
  results: Results;
}

export const NOTHING_COMPARED: Compared = { labels: [], results: [] };

export interface Experiment extends Job, Compared {
  /** While learning rates are being chosen: each variant's runs on its grid, one variant after another. */
  tuning?: Results;
  start(variants: Variant[], seeds: number[], tunes?: boolean): void;
  /** Goes on with the runs that a cancel left unfinished. */
  resume(): void;
  /** Stops, and shows these in place of its own. */
  load(labels: string[], results: Results): void;
}

export type ExperimentStore = UseBoundStore<StoreApi<Experiment>>;

export const countFinished = (results: Results): number => results.flat().filter((run) => run.after).length;

export function isComplete(results: Results): boolean {
  return results.length > 0 && results.flat().every((run) => run.after);
}

/** The unstarted runs, each variant's with the learning rate that did best on its grid. */
function tuned(results: Results, tuning: Results): Results {
  const size = tuning.length / results.length;
  return results.map((runs, variant) => {
    const grid = tuning.slice(variant * size, (variant + 1) * size);
    const { optimiser } = bestOf(
      grid.map(([run]) => run.config),
      grid.map((own) => own.map(areaUnder)),
    );
    return runs.map((run) => ({ ...run, config: { ...run.config, optimiser } }));
  });
}

/** A store for variants trained on shared seeds. It goes on in the background while other pages are open. */
export function createExperiment(withSamples = false): ExperimentStore {
  return create<Experiment>((set, get) => ({
    ...NOTHING_COMPARED,
    ...IDLE,
    load(labels, results) {
      get().cancel();
      set({ ...IDLE, labels, results, tuning: undefined });
    },
    start(variants, seeds, tunes) {
      get().load(
        variants.map(({ label }) => label),
        unstarted(variants, seeds),
      );
      const grids = variants.flatMap(({ label, config }) =>
        learningRateGrid(config).map((one) => ({ label, config: one })),
      );
      if (tunes) set({ tuning: unstarted(grids, TUNING_SEEDS) });
      get().resume();
    },
    resume() {
      startJob(set, async (signal) => {
        if (get().tuning) {
          await runVariants(get().tuning!, { signal, onProgress: (tuning) => set({ tuning }) });
          signal.throwIfAborted();
          set({ results: tuned(get().results, get().tuning!), tuning: undefined });
        }
        await runVariants(get().results, { signal, withSamples, onProgress: (results) => set({ results }) });
      });
    },
  }));
}
