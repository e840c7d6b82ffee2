/** The tables of docs/spader.md: npx tsx scripts/experiments/spader.ts */
import { ratio } from '../../src/core/math';
import type { Changes } from '../../src/training/config/edit';
import type { Evaluation } from '../../src/training/evaluate';
import { cell, printTable, trainSeeds } from './harness';

const PRESET = 'spader-search';

/** As in the authors' GRPO baseline, the tool cost and the format penalty stay. */
const F1_ONLY: Changes = { 'rewards.discovery': 0, 'rewards.novelty': 0 };
const GRPO: Changes = { 'credit.estimator': 'grpo', 'loss.objective': 'clipped' };
const PPO: Changes = { 'credit.estimator': 'gae', 'credit.whiten': true, 'loss.objective': 'clipped' };

const UNDISCOUNTED: Record<string, Changes> = {
  'GRPO, F1 only': { ...GRPO, ...F1_ONLY },
  "GRPO, SPADER's reward (without SPA)": GRPO,
};
const DISCOUNTED: Record<string, Changes> = {
  'PPO, F1 only': { ...PPO, ...F1_ONLY },
  'SPA, F1 only': F1_ONLY,
  "SPA, SPADER's reward": {},
  'Without the novelty premium': { 'rewards.novelty': 0 },
  'Without the base reward': { 'rewards.discovery': 0 },
};

const MEASURES: Record<string, (evaluation: Evaluation) => number> = {
  Recall: ({ metrics }) => metrics.recall,
  Precision: ({ metrics }) => metrics.precision,
  F1: ({ metrics }) => metrics.f1,
  'Tail recall': ({ metrics }) => metrics.tailRecall,
  Retrieved: ({ metrics }) => metrics.retrievedRecall,
};
const COUNTS: typeof MEASURES = {
  Turns: ({ turns }) => turns,
  'Queries per valid entity': ({ metrics }) => ratio(metrics.searches, metrics.validEntities),
};

function cells(evaluations: Evaluation[], measures: typeof MEASURES, digits: number): string[] {
  return Object.values(measures).map((read) => cell(evaluations.map(read), digits));
}

const preset = await trainSeeds(PRESET);
const larger = await trainSeeds(PRESET, { updates: 120, 'search.queries': 5 });
const stages: Record<string, Evaluation[]> = {
  'Random play': preset.map((run) => run.random),
  Untrained: preset.map((run) => run.before),
  Trained: preset.map((run) => run.after),
  'Trained for 120 updates, with 5 queries a turn': larger.map((run) => run.after),
};
const presetMeasures: typeof MEASURES = {
  ...MEASURES,
  'Head recall': ({ metrics }) => metrics.headRecall,
  'F1 of everything retrieved': ({ metrics }) => metrics.retrievedF1,
};
printTable(
  'The preset',
  ['Policy', ...Object.keys(presetMeasures)],
  Object.entries(stages).map(([name, evaluations]) => [name, ...cells(evaluations, presetMeasures, 2)]),
);

const rows: string[][] = [];
for (const [gamma, methods] of [
  [undefined, UNDISCOUNTED],
  [1, DISCOUNTED],
  [0.9, DISCOUNTED],
] as const) {
  for (const [name, changes] of Object.entries(methods)) {
    const runs = await trainSeeds(PRESET, gamma ? { ...changes, 'credit.gamma': gamma } : changes);
    const after = runs.map((run) => run.after);
    rows.push([name, `${gamma ?? 'none'}`, ...cells(after, MEASURES, 2), ...cells(after, COUNTS, 1)]);
  }
}
printTable('Methods', ['Method', 'γ', ...Object.keys(MEASURES), ...Object.keys(COUNTS)], rows);
