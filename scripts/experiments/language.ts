/** The tables of docs/language-results.md: npx tsx scripts/experiments/language.ts [PART...], with the parts listed at the end */
import { GRADIENT_ESTIMATORS, STABILITY_FIGURES, STALE_SAMPLES } from '../../src/analysis/stability';
import { evaluateContender, evaluationConfig, type Contender } from '../../src/analysis/transfer';
import { shapesOf, type LanguageModel } from '../../src/policies/language/model';
import type { Changes } from '../../src/training/config/edit';
import type { Evaluation } from '../../src/training/evaluate';
import type { TrainedRun } from '../../src/training/loop';
import { cached, cell, difference, overSeeds, printTable, trainCached, trainSeeds } from './harness';
import { cuts } from './language/cuts';

const PRESETS = ['lm-cod-lake', 'lm-cod-alchemy', 'lm-t3-numbers', 'lm-t3-circuits'];

const rewards = (evaluations: Evaluation[]): number[] => evaluations.map(({ reward }) => reward);
const successAt = (position: number, evaluations: Evaluation[]): number[] =>
  evaluations.map(({ successByPosition }) => successByPosition![position]);
const afters = (runs: TrainedRun[]): Evaluation[] => runs.map(({ after }) => after);

/** The same model at a tenth of the temperature: what sharpening alone gives, with no learning. */
function sharpened(model: LanguageModel): LanguageModel {
  const [rows, columns] = shapesOf(model).head;
  const head = model.weights.length - rows * columns;
  return { ...model, weights: model.weights.map((weight, at) => (at < head ? weight : 10 * weight)) };
}

/** A preset's runs, evaluated again. */
function evaluations(
  preset: string,
  contender: Contender | 'sharpened',
  changes: Changes = {},
): Promise<Evaluation[]> {
  return overSeeds((seed) =>
    cached(['evaluation', preset, contender, changes, seed], async () => {
      const { config, checkpoint } = await trainCached(preset, { seed });
      const setup = { config: evaluationConfig(config, changes) };
      const { base, policy } = checkpoint;
      if (contender !== 'sharpened')
        return evaluateContender(contender, setup, { base, trained: policy.network });
      return evaluateContender('trained', setup, { base, trained: sharpened(base as LanguageModel) });
    }),
  );
}

async function presets(): Promise<void> {
  const rows: string[][] = [];
  for (const preset of PRESETS) {
    const runs = await trainSeeds(preset);
    const [random, before, after] = (['random', 'before', 'after'] as const).map((when) =>
      rewards(runs.map((run) => run[when])),
    );
    const least = Math.min(...after.map((reward, seed) => reward - before[seed]));
    const cold = rewards(await evaluations(preset, 'sharpened'));
    rows.push([
      `\`${preset}\``,
      ...[random, before, cold, after].map((values) => cell(values)),
      least.toFixed(2),
    ]);
  }
  printTable(
    'Presets',
    ['Reward', 'Random play', 'Base', 'Base, temperature 0.1', 'Trained', 'Least gain on a seed'],
    rows,
  );

  const runs = await trainSeeds('lm-cod-lake');
  const bySeed = (position: number, when: 'before' | 'after'): string[] =>
    successAt(
      position,
      runs.map((run) => run[when]),
    ).map((success) => success.toFixed(3));
  printTable(
    'The lake by seed',
    ['Success', '1', '2', '3', '4', '5'],
    [
      ['Position 3, base', ...bySeed(3, 'before')],
      ['Position 3, trained', ...bySeed(3, 'after')],
      ['Position 0, trained', ...bySeed(0, 'after')],
    ],
  );
}

const CONTROLS: Record<string, Changes> = {
  'Per task': { 'credit.estimator': 'per-task' },
  'Whole sequence': { 'credit.estimator': 'whole-sequence' },
  'Plain GRPO': { 'credit.estimator': 'grpo', 'credit.reweight': false, 'loss.objective': 'clipped' },
};

async function credit(): Promise<void> {
  for (const preset of PRESETS.slice(0, 2)) {
    const cod = afters(await trainSeeds(preset));
    const arms: [string, Evaluation[]][] = [['CoD', cod]];
    for (const [name, changes] of Object.entries(CONTROLS))
      arms.push([name, afters(await trainSeeds(preset, changes))]);
    arms.push(['CoD, with its note emptied', await evaluations(preset, 'emptyNote')]);
    arms.push(['Base, temperature 0.1', await evaluations(preset, 'sharpened')]);
    printTable(
      `Credit on ${preset}`,
      ['Success', 'Position 0', 'Position 3', 'CoD less this, position 3'],
      arms.map(([name, own]) => [
        name,
        cell(successAt(0, own)),
        cell(successAt(3, own)),
        own === cod ? '' : difference(successAt(3, cod), successAt(3, own)),
      ]),
    );
  }
}

async function transfer(): Promise<void> {
  const testbeds: [string, string, Changes][] = [
    ['Lake → Lake Hard', 'lm-cod-lake', { 'lake.level': 'hard' }],
    ['Lake → Alchemy', 'lm-cod-lake', { environment: 'alchemy' }],
    ['Alchemy → Lake', 'lm-cod-alchemy', { environment: 'lake' }],
  ];
  const rows: string[][] = [];
  for (const [name, preset, changes] of testbeds) {
    const columns: Evaluation[][] = [];
    for (const contender of ['base', 'sharpened', 'trained'] as const)
      columns.push(await evaluations(preset, contender, changes));
    const gains = [0, 3].map((position) =>
      difference(successAt(position, columns[2]), successAt(position, columns[0])),
    );
    rows.push([name, ...columns.map((column) => cell(successAt(3, column))), ...gains]);
  }
  printTable(
    'Transfer',
    [
      'Success at position 3',
      'Base',
      'Base, temperature 0.1',
      'Trained',
      'Gain at position 0',
      'Gain at position 3',
    ],
    rows,
  );
}

async function stability(): Promise<void> {
  const rows: string[][] = [];
  for (const { title, changes } of Object.values(GRADIENT_ESTIMATORS)) {
    const runs = await trainSeeds('lm-cod-alchemy', { ...STALE_SAMPLES, ...changes, 'batch.groups': 4 });
    rows.push([title, ...Object.values(STABILITY_FIGURES).map((figure) => cell(runs.map(figure), 3))]);
  }
  printTable('Stability', ['Gradient', ...Object.keys(STABILITY_FIGURES)], rows);
}

const PARTS: Record<string, () => Promise<void>> = {
  presets,
  credit,
  transfer,
  stability,
  numbers: () => cuts('numbers'),
  circuits: () => cuts('circuits'),
};

const chosen = process.argv.slice(2);
const unknown = chosen.find((part) => !(part in PARTS));
if (unknown) throw new Error(`There is no part "${unknown}". Try ${Object.keys(PARTS).join(', ')}.`);
for (const part of chosen.length > 0 ? chosen : Object.keys(PARTS)) await PARTS[part]();
