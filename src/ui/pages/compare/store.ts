import { OWN } from '../../../algorithms/advantages/methods/own';
import { attempt, refusalOf } from '../../../core/errors';
import { parseConfig, withChanges } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { presetConfig, PRESETS } from '../../../training/presets';
import { restoreRun, storedRun } from '../../../training/runFile';
import { keptStore } from '../../components/storage';
import { useCompareHandoff } from '../../shell/handoff';
import { warnUnsaved } from '../../shell/notices';
import { setParam } from '../../shell/route';
import { draft, keep } from '../../components/own/store';
import { database, type SavedComparison } from '../../shell/runs/database';
import { randomId } from '../../components/randomId';
import { countFinished, createExperiment, type Experiment } from '../../components/comparison/experiment';
import { offeredFor, planOf, variantsOf, type Plan } from './plan';
import { firstSeeds } from '../../components/comparison/runVariants';

/** The comparison that each paper's claim rests on. */
const CLASSIC = {
  CoD: { path: 'credit.estimator', values: ['cod', 'per-task', 'whole-sequence'] },
  SPADER: { path: 'credit.estimator', values: ['spa', 'grpo'] },
  T3: { path: 'truncation.rule', values: ['none', 't3', 'random'] },
  Probe: { path: 'credit.estimator', values: ['grpo', 'gigpo', 'true-credit'] },
  Yours: { path: 'credit.estimator', values: ['grpo', 'gigpo'] },
};

const FIRST_SWEEP = { path: 'optimiser.learningRate', values: '0.003, 0.01, 0.03' };

/** The sweep stays only if the new base has its setting. */
function sweepFor(base: Config, sweep: Plan['sweep']): Plan['sweep'] {
  return offeredFor(base).some(([path]) => path === sweep.path) ? sweep : FIRST_SWEEP;
}

export function planFor(base: Config): Pick<Plan, 'base' | 'variants'> {
  const { path, values } = CLASSIC[PRESETS.get(base.preset)!.paper];
  if (base.credit.estimator === OWN)
    return { base, variants: ['grpo', OWN].map((value) => ({ 'credit.estimator': value })) };
  return { base, variants: values.map((value) => ({ [path]: value })) };
}

/** A plan from before a reload may be an older release's. */
function checked(plan: Plan): Plan {
  const base = parseConfig(plan.base);
  for (const changes of plan.variants) withChanges(base, changes);
  return { ...plan, base, sweep: sweepFor(base, plan.sweep) };
}

const FIRST_PLAN: Plan = {
  ...planFor(presetConfig('cod-lake')),
  mode: 'variants',
  sweep: FIRST_SWEEP,
  seeds: 5,
  tunes: false,
};

export const usePlan = keptStore('sessionStorage', 'plan', FIRST_PLAN, {
  merge: (stored, first) => attempt(() => checked(stored as Plan)) ?? first,
});

usePlan.subscribe(({ base, sweep }) => {
  if (sweepFor(base, sweep) !== sweep) usePlan.setState({ sweep: FIRST_SWEEP });
});

function takeHandoff({ base }: { base?: Config }): void {
  if (!base) return;
  usePlan.setState({ ...planFor(base), mode: 'variants' });
  useCompareHandoff.setState({ base: undefined });
}

takeHandoff(useCompareHandoff.getState());
useCompareHandoff.subscribe(takeHandoff);

export const useComparison = createExperiment();

/** The database key of the comparison on screen. */
export const useShown = keptStore('sessionStorage', 'comparison', { id: '' });

export function startComparison(): void {
  const plan = usePlan.getState();
  const variants = variantsOf(plan, draft());
  if (!plan.base.credit.code && variants[0].config.credit.code) keep(variants[0].config.credit.code);
  useComparison.getState().load([], []);
  useShown.setState({ id: randomId() });
  setParam('axis', null);
  useComparison.getState().start(variants, firstSeeds(plan.seeds), plan.tunes);
}

export function nameOf({ labels, results }: Pick<Experiment, 'labels' | 'results'>): string {
  return `${PRESETS.get(results[0][0].config.preset)!.title}: ${labels.join(' / ')}`;
}

function show({ id, labels, results }: SavedComparison): void {
  useComparison.getState().load(
    labels,
    results.map((runs) => runs.map((run) => restoreRun(run))),
  );
  useShown.setState({ id });
}

/** Shows it beside the form that gives it. */
export function openComparison(saved: SavedComparison): void {
  show(saved);
  usePlan.setState(planOf(useComparison.getState().results));
}

/** Brings back what was on screen before a reload. One that cannot be opened returns to the list, where a click says why. */
async function reopen(id: string): Promise<void> {
  const saved = await database.comparisons.get(id).catch(() => undefined);
  if (useShown.getState().id !== id) return;
  if (!saved || refusalOf(() => show(saved))) useShown.setState({ id: '' });
}

void reopen(useShown.getState().id);

// Saved at the start, whenever a run finishes, and on a cancel.
useComparison.subscribe(({ labels, results, running, tuning }, before) => {
  const hasMoved =
    running !== before.running || (running && countFinished(results) > countFinished(before.results));
  const isNews = labels === before.labels && hasMoved;
  if (!isNews || tuning) return;
  const stored = results.map((runs) => runs.map(storedRun));
  const name = nameOf({ labels, results });
  database.comparisons
    .put({ id: useShown.getState().id, savedAt: Date.now(), name, labels, results: stored })
    .catch(() => warnUnsaved('storage', 'the comparison. Export its chart as CSV to keep the curves.'));
});
