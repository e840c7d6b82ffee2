import { create } from 'zustand';
import { OWN } from '../../algorithms/advantages/methods/own';
import type { Config } from '../../training/config/schema';
import { presetConfig, PRESETS } from '../../training/presets';
import { restoreRun, storedRun } from '../../training/runFile';
import { notify } from '../app/notices';
import { draft, keep } from '../own/store';
import { database, type SavedComparison } from '../runs/database';
import { randomId } from '../shared/randomId';
import { createExperiment } from './experiment';
import { variantsOf, type Plan } from './plan';
import { firstSeeds } from './runVariants';

/** The comparison that each paper's claim rests on. */
const CLASSIC = {
  CoD: { path: 'credit.estimator', values: ['cod', 'per-task', 'whole-sequence'] },
  SPADER: { path: 'credit.estimator', values: ['spa', 'grpo'] },
  T3: { path: 'truncation.rule', values: ['none', 't3', 'random'] },
  Probe: { path: 'credit.estimator', values: ['grpo', 'gigpo', 'true-credit'] },
};

export function planFor(base: Config): Pick<Plan, 'base' | 'variants'> {
  const { path, values } = CLASSIC[PRESETS.get(base.preset)!.paper];
  if (base.credit.estimator === OWN)
    return { base, variants: ['grpo', OWN].map((value) => ({ 'credit.estimator': value })) };
  return { base, variants: values.map((value) => ({ [path]: value })) };
}

export const usePlan = create<Plan>(() => ({
  ...planFor(presetConfig('cod-lake')),
  mode: 'variants',
  sweep: { path: 'optimiser.learningRate', values: '0.003, 0.01, 0.03' },
  seeds: 5,
  tunes: false,
}));

export const useComparison = createExperiment();

/** The database key of the comparison on screen. */
export const useComparisonId = create<string>(() => '');

export function startComparison(): void {
  const plan = usePlan.getState();
  const variants = variantsOf(plan, draft());
  if (!plan.base.credit.code && variants[0].config.credit.code) keep(variants[0].config.credit.code);
  useComparison.getState().load([], []);
  useComparisonId.setState(randomId(), true);
  useComparison.getState().start(variants, firstSeeds(plan.seeds), plan.tunes);
}

export function openComparison({ id, labels, results }: SavedComparison): void {
  useComparison.getState().load(
    labels,
    results.map((runs) => runs.map((run) => restoreRun(run))),
  );
  useComparisonId.setState(id, true);
}

// Saved whenever a run finishes, and on a cancel.
useComparison.subscribe(({ labels, results, running, tuning }, before) => {
  const finished = (state: typeof results): number => state.flat().filter((run) => run.after).length;
  const isNews =
    labels === before.labels && before.running && (!running || finished(results) > finished(before.results));
  if (!isNews || tuning) return;
  const stored = results.map((runs) => runs.map(storedRun));
  const name = `${PRESETS.get(results[0][0].config.preset)!.title}: ${labels.join(' / ')}`;
  database.comparisons
    .put({ id: useComparisonId.getState(), savedAt: Date.now(), name, labels, results: stored })
    .catch(() =>
      notify({
        topic: 'storage',
        tone: 'warning',
        text: 'This browser cannot save the comparison. Export its chart as CSV to keep the curves.',
      }),
    );
});
