/** The tables of docs/t3-results.md: npx tsx scripts/experiments/t3.ts [PART...], with the parts listed at the end */
import { mean } from '../../src/core/math';
import { presetConfig } from '../../src/training/presets';
import { OPTIMISERS } from '../../src/training/presets/t3';
import type { Changes } from '../../src/training/config/edit';
import { cell, printTable, SEEDS, trainSeeds } from './harness';
import { frozen, transfer } from './t3/probes';
import {
  matchingProbability,
  measureSeeds,
  reaching,
  shareCut,
  volatility,
  type Measured,
} from './t3/measure';

/** `paper` is the reported reward without and with T3, for Qwen2.5-7B-Instruct. */
const TASKS = {
  circuits: {
    target: 0.8,
    updates: 60,
    paper: { PPO: [0.617, 0.778], GRPO: [0.793, 0.813], GSPO: [0.777, 0.81] },
  },
  numbers: {
    target: 0.9,
    updates: 60,
    paper: { PPO: [0.916, 0.94], GRPO: [0.613, 0.914], GSPO: [0.961, 0.997] },
  },
  preferences: {
    target: 0.65,
    updates: 100,
    paper: { PPO: [0.42, 0.49], GRPO: [0.517, 0.523], GSPO: [0.59, 0.62] },
  },
  movies: {
    target: 0.5,
    updates: 60,
    paper: { PPO: [0.243, 0.38], GRPO: [0.12, 0.327], GSPO: [0.147, 0.557] },
  },
  puzzles: {
    target: 0.8,
    updates: 60,
    paper: { PPO: [0.288, 0.369], GRPO: [0.365, 0.395], GSPO: [0.366, 0.37] },
  },
};
type Task = keyof typeof TASKS;
type Optimiser = keyof typeof OPTIMISERS;

const NONE = { 'truncation.rule': 'none' };
const random = (chance: number): Changes => ({
  'truncation.rule': 'random',
  'truncation.probability': chance,
});
const percent = (share: number) => `${(100 * share).toFixed(0)}%`;
const rewardOf = (runs: Measured[]) => runs.map((run) => run.after.reward);

function shortened(task: Task, optimiser: Optimiser): Changes {
  const { credit, loss } = OPTIMISERS[optimiser];
  return {
    updates: TASKS[task].updates,
    'batch.groups': 20,
    'evaluation.rollouts': 500,
    'credit.estimator': credit.estimator,
    'credit.whiten': credit.whiten,
    'loss.objective': loss.objective,
  };
}

/** Over the seeds that have a value, saying how many those are if not all. */
function partialCell(values: (number | undefined)[], digits: number, ifNone = 'never'): string {
  const known = values.filter((value) => value !== undefined && !Number.isNaN(value)) as number[];
  if (known.length === 0) return ifNone;
  return cell(known, digits) + (known.length < SEEDS.length ? ` (${known.length} of ${SEEDS.length})` : '');
}

const decisionsTo = (runs: Measured[], target: number) =>
  runs.map((run) => reaching(run, target)?.decisions ?? NaN);
const thousands = (values: number[]) =>
  partialCell(
    values.map((value) => value / 1000),
    1,
  );

/** The change in per cent, seed by seed. */
function pairedChange(runs: Measured[], control: Measured[], target: number): string {
  const base = decisionsTo(control, target);
  return partialCell(
    decisionsTo(runs, target).map((value, seed) => 100 * (value / base[seed] - 1)),
    0,
    'no pair',
  );
}

function pairedReward(runs: Measured[], control: Measured[]): string {
  return cell(
    rewardOf(runs).map((reward, seed) => reward - control[seed].after.reward),
    3,
  );
}

async function threeWays(
  task: Task,
  changes: Changes,
): Promise<Record<'none' | 'T3' | 'random', Measured[]>> {
  const preset = `t3-${task}`;
  const none = await measureSeeds(preset, { ...changes, ...NONE });
  const T3 = await measureSeeds(preset, changes);
  const chance = matchingProbability(none, shareCut(T3), presetConfig(preset, changes)[task].turns);
  return { none, T3, random: await measureSeeds(preset, { ...changes, ...random(chance) }) };
}

async function presets() {
  const rows = [];
  for (const task of Object.keys(TASKS)) {
    const runs = await trainSeeds(`t3-${task}`);
    const flat = runs.flatMap((run) => run.after.metrics.flatGuessReward ?? []);
    rows.push([
      `\`t3-${task}\``,
      ...(['random', 'before', 'after'] as const).map((when) => cell(runs.map((run) => run[when].reward))),
      Math.min(
        ...runs.map((run) => run.after.reward - Math.max(run.before.reward, run.random.reward)),
      ).toFixed(2),
      flat.length ? cell(flat) : '',
      percent(mean(runs.flatMap((run) => run.history.map((metrics) => metrics.truncatedShare)))),
    ]);
  }
  printTable('Presets', ['Preset', 'Random', 'Base', 'Trained', 'Least gain', 'Flat guess', 'Cut'], rows);
}

/** The preset itself. Most of T3's cuts come early, so a second control matches only the updates up to the target. */
async function paired() {
  const { target } = TASKS.circuits;
  const ways = await threeWays('circuits', {});
  const early = Math.round(mean(ways.T3.flatMap((run) => reaching(run, target)?.update ?? [])));
  const chance = matchingProbability(
    ways.none,
    shareCut(ways.T3, early),
    presetConfig('t3-circuits').circuits.turns,
    early,
  );
  const all = { ...ways, 'random, matched early': await measureSeeds('t3-circuits', random(chance)) };
  printTable(
    't3-circuits against its controls',
    [
      'Rule',
      'Cut',
      `Cut in updates 1-${early}`,
      'Reward',
      'Decisions (k)',
      `To ${target} (k)`,
      'T3 against it (%)',
    ],
    Object.entries(all).map(([rule, runs]) => [
      rule,
      percent(shareCut(runs)),
      percent(shareCut(runs, early)),
      cell(rewardOf(runs), 3),
      thousands(runs.map((run) => run.checks.at(-1)!.decisions)),
      thousands(decisionsTo(runs, target)),
      rule === 'T3' ? '' : pairedChange(ways.T3, runs, target),
    ]),
  );
}

async function grid() {
  for (const [task, { target, paper }] of Object.entries(TASKS)) {
    const rows = [];
    for (const optimiser of Object.keys(OPTIMISERS) as Optimiser[]) {
      const ways = await threeWays(task as Task, shortened(task as Task, optimiser));
      for (const [index, [rule, runs]] of Object.entries(ways).entries()) {
        rows.push([
          optimiser,
          rule,
          percent(shareCut(runs)),
          cell(rewardOf(runs)),
          cell(runs.map(volatility), 3),
          thousands(decisionsTo(runs, target)),
          rule === 'none' ? '' : pairedChange(runs, ways.none, target),
          paper[optimiser][index]?.toFixed(2) ?? '',
        ]);
      }
    }
    printTable(
      task,
      ['Optimiser', 'Rule', 'Cut', 'Reward', 'Volatility', `To ${target} (k)`, 'Change (%)', 'Paper'],
      rows,
    );
  }
}

/** Each row: what is changed in the task, what is changed in the cut, and a target that this task allows. */
const SWEEP: [string, Changes, Changes | 'matched random', number?][] = [
  ['As the preset', {}, {}],
  ['6 turns', { 'circuits.turns': 6 }, {}, 0.5],
  ['20 turns', { 'circuits.turns': 20 }, {}],
  ['20 turns, matched random', { 'circuits.turns': 20 }, 'matched random'],
  ['Slip 0', { 'circuits.slip': 0 }, {}],
  ['Slip 0.2', { 'circuits.slip': 0.2 }, {}, 0.45],
  ['Slip 0.2, 20 turns', { 'circuits.slip': 0.2, 'circuits.turns': 20 }, {}, 0.45],
  ['Window 1', {}, { 'truncation.window': 1 }],
  ['Window 2', {}, { 'truncation.window': 2 }],
  ['Window 3, in total', {}, { 'truncation.counting': 'in-total' }],
  ['Window 2, zero reward', {}, { 'truncation.window': 2, 'truncation.afterCut': 'zero-reward' }],
  ['Window 2, bootstrap', {}, { 'truncation.window': 2, 'truncation.afterCut': 'bootstrap' }],
  ...[0.1, 0.2, 0.5].map((chance): (typeof SWEEP)[number] => [`Random, β = ${chance}`, {}, random(chance)]),
];

async function sweep() {
  const rows = [];
  for (const [name, task, cut, target = TASKS.circuits.target] of SWEEP) {
    const changes = { ...shortened('circuits', 'PPO'), ...task };
    const none = await measureSeeds('t3-circuits', { ...changes, ...NONE });
    const runs =
      cut === 'matched random'
        ? (await threeWays('circuits', changes)).random
        : await measureSeeds('t3-circuits', { ...changes, ...cut });
    rows.push([
      name,
      percent(shareCut(runs)),
      cell(rewardOf(none)),
      pairedReward(runs, none),
      String(target),
      pairedChange(runs, none, target),
    ]);
  }
  printTable(
    'Sweep',
    ['Setting', 'Cut', 'Reward uncut', 'Change in reward', 'Target', 'Change in decisions (%)'],
    rows,
  );
}

const PARTS: Record<string, () => Promise<void>> = { presets, paired, grid, sweep, frozen, transfer };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`There is no part "${name}". Try ${Object.keys(PARTS).join(', ')}.`);
  await PARTS[name]();
}
