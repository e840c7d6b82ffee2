/** The runs of a lesson's step or of the first screen. They go on while another page is open, and are saved as they go, so that a reload finds them. */
import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { cached } from '../../../core/lists';
import { configure, type Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import type { Run } from '../../../training/run';
import { warnUnsaved } from '../../shell/notices';
import { countFinished, createExperiment, isComplete, type ExperimentStore } from './experiment';
import { firstSeeds, unstarted, type Results } from './runVariants';
import { cutChance } from './matchedCuts';
import { deleteStep, loadStep, saveStep } from './savedSteps';

export interface PlannedVariant {
  label: string;
  changes: Changes;
  /** It cuts at random, as often as the variant with this label did. */
  cutsLike?: string;
}

const SAVE_EVERY = 3000;

export interface Session {
  useExperiment: ExperimentStore;
  /** Whether the saved runs have been looked for. */
  useLoaded: UseBoundStore<StoreApi<boolean>>;
  start(base: Config, seeds: number): void;
}

const sessions = new Map<string, Session>();

/** A config always gives the same run, so one that another step has finished is not trained twice. */
function reused(run: Run): Run {
  const wanted = JSON.stringify(run.config);
  const known = [...sessions.values()].flatMap(({ useExperiment }) =>
    useExperiment.getState().results.flat(),
  );
  return known.find(({ after, config }) => after && JSON.stringify(config) === wanted) ?? run;
}

function createSession(key: string, variants: PlannedVariant[]): Session {
  const useExperiment = createExperiment(true);
  const useLoaded = create(() => false);
  let base: Config;
  let savedAt = 0;

  function save(): void {
    savedAt = Date.now();
    const { labels, results } = useExperiment.getState();
    saveStep(key, { labels, results, base }).catch(() =>
      warnUnsaved('session storage', 'these runs, so they last only until a reload.'),
    );
  }

  /** Adds the variants that need nothing more than what is `done`, and trains them. */
  function extend(done: Results, seeds: number): void {
    const ready = variants.slice(done.length).filter(({ cutsLike }) => !cutsLike || done.length > 0);
    const next = ready.map(({ label, changes, cutsLike }) => {
      const model = done[variants.findIndex((other) => other.label === cutsLike)];
      const matched = model && { 'truncation.probability': cutChance(model) };
      return { label, config: configure(base, { ...changes, ...matched }) };
    });
    const results = [...done, ...unstarted(next, firstSeeds(seeds)).map((runs) => runs.map(reused))];
    const { load, resume } = useExperiment.getState();
    load(
      variants.slice(0, results.length).map(({ label }) => label),
      results,
    );
    save();
    resume();
  }

  useExperiment.subscribe(({ labels, results, running }, before) => {
    if (labels !== before.labels || !before.running) return;
    if (!running && isComplete(results) && results.length < variants.length)
      extend(results, results[0].length);
    else if (!running || countFinished(results) > countFinished(before.results)) save();
    else if (Date.now() - savedAt > SAVE_EVERY) save();
  });

  async function restore(): Promise<void> {
    const saved = await loadStep(key);
    // A newer release may have rewritten the step.
    if (!saved?.labels.every((label, index) => label === variants[index]?.label)) return;
    const { results } = saved;
    base = saved.base;
    useExperiment.getState().load(saved.labels, results);
    if (isComplete(results) && results.length < variants.length) extend(results, results[0].length);
  }
  // Without its saved runs the step still works: it only has to be run again.
  void restore()
    .catch(() => undefined)
    .then(() => useLoaded.setState(true, true));

  return {
    useExperiment,
    useLoaded,
    start(chosen, seeds) {
      base = chosen;
      extend([], seeds);
    },
  };
}

export function sessionFor(key: string, variants: PlannedVariant[]): Session {
  return cached(sessions, key, () => createSession(key, variants));
}

export function forgetRuns(keys: string[]): void {
  for (const key of keys) sessions.get(key)?.useExperiment.getState().load([], []);
  Promise.all(keys.map(deleteStep)).catch(() => undefined);
}
