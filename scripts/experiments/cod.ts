/** The tables of docs/cod.md: `npx tsx scripts/experiments/cod.ts [lake] [presets] [transfer] [stability]` */
import { mean } from '../../src/core/math';
import { interval } from '../../src/core/statistics';
import type { Evaluation } from '../../src/training/evaluate';
import type { TrainedRun } from '../../src/training/loop';
import { GRADIENT_ESTIMATORS, STABILITY_FIGURES, STALE_SAMPLES } from '../../src/analysis/stability';
import {
  CONTENDERS,
  evaluateContender,
  evaluationConfig,
  isTrainedOn,
  testbedConfig,
  TESTBEDS,
  type Contender,
} from '../../src/analysis/transfer';
import { cell, printTable, SEEDS, trainSeeds } from './harness';

const paired = (one: number[], other: number[]): number[] => one.map((value, seed) => value - other[seed]);

/** Whether the 95% interval of these paired differences lies above zero. */
function isGain(differences: number[]): boolean {
  const { mean, margin } = interval(differences);
  return mean > margin!;
}

const verdict = (holds: boolean): string => (holds ? 'Holds' : 'Does not hold');

function play(run: TrainedRun, contender: Contender, config: TrainedRun['config']): Promise<Evaluation> {
  const { base, policy } = run.checkpoint;
  return evaluateContender(contender, { config }, { base, trained: policy.network });
}

const successEnds = (evaluations: Evaluation[]): number[][] =>
  [0, 3].map((position) => evaluations.map(({ successByPosition }) => successByPosition![position]));

async function lake(): Promise<void> {
  const runs = await trainSeeds('cod-lake');
  printTable(
    'cod-lake: success, seed by seed',
    ['Seed', 'Before, position 0', 'Before, position 3', 'After, position 0', 'After, position 3'],
    runs.map(({ before, after }, index) => [
      `${SEEDS[index]}`,
      ...[before, after].flatMap((one) => successEnds([one]).map((values) => cell(values))),
    ]),
  );
  const control = async (estimator: string): Promise<Evaluation[]> =>
    (await trainSeeds('cod-lake', { 'credit.estimator': estimator })).map(({ after }) => after);
  const players = {
    'Random play': runs.map(({ random }) => random),
    'Base policy': runs.map(({ before }) => before),
    '`cod`': runs.map(({ after }) => after),
    '`per-task`': await control('per-task'),
    '`whole-sequence`': await control('whole-sequence'),
  };
  printTable(
    'cod-lake and its controls',
    ['Player', 'Success, position 0', 'Success, position 3', 'Reward, position 0', 'Reward, position 3'],
    Object.entries(players).map(([name, evaluations]) => [
      name,
      ...successEnds(evaluations).map((values) => cell(values)),
      ...[0, 3].map((position) =>
        cell(evaluations.map(({ rewardByPosition }) => rewardByPosition![position])),
      ),
    ]),
  );
}

async function presets(): Promise<void> {
  const rows: string[][] = [];
  for (const [preset, environment] of [
    ['cod-alchemy', 'alchemy'],
    ['cod-mixed', 'lake'],
    ['cod-mixed', 'alchemy'],
  ]) {
    const runs = await trainSeeds(preset);
    const success = async (contender: Contender): Promise<number[][]> =>
      successEnds(
        await Promise.all(
          runs.map((run) => play(run, contender, evaluationConfig(run.config, { environment }))),
        ),
      );
    const [[, random], [, before], [first, last]] = [
      await success('random'),
      await success('base'),
      await success('trained'),
    ];
    const leastGap = Math.min(...paired(last, first)).toFixed(2);
    rows.push([
      `\`${preset}\``,
      environment,
      ...[random, before, first, last].map((values) => cell(values)),
      leastGap,
    ]);
  }
  printTable(
    'Success of the other presets',
    [
      'Preset',
      'On',
      'Random, position 3',
      'Before, position 3',
      'After, position 0',
      'After, position 3',
      'Least gap of a seed',
    ],
    rows,
  );
}

/** Reward at the first and the last position, and over all of them, by seed. */
type Measured = Record<Contender, { first: number[]; last: number[]; all: number[] }>;

async function transferTable(title: string, preset: string): Promise<Record<string, Measured>> {
  const runs = await trainSeeds(preset);
  const table: Record<string, Measured> = {};
  const rows: string[][] = [];
  for (const testbed of TESTBEDS) {
    const measured = (table[testbed.title] = {} as Measured);
    for (const contender of Object.keys(CONTENDERS) as Contender[]) {
      const rewards: number[][] = [];
      for (const run of runs)
        rewards.push((await play(run, contender, testbedConfig(run.config, testbed))).rewardByPosition!);
      measured[contender] = {
        first: rewards.map((one) => one[0]),
        last: rewards.map((one) => one.at(-1)!),
        all: rewards.map(mean),
      };
    }
    rows.push([
      testbed.title + (isTrainedOn(runs[0].config, testbed) ? ' (trained on)' : ''),
      ...Object.values(measured).map(
        ({ first, last }) => `${mean(first).toFixed(2)} → ${mean(last).toFixed(2)}`,
      ),
      cell(paired(measured.trained.last, measured.emptyNote.last)),
    ]);
  }
  printTable(title, ['Position 0 → 7', ...Object.values(CONTENDERS), 'Gain from the note at 7'], rows);
  return table;
}

async function transfer(): Promise<void> {
  const a = await transferTable('Setting A: cod-lake', 'cod-lake');
  await transferTable('Setting B: cod-mixed', 'cod-mixed');
  const overBase = (title: string): number[] => paired(a[title].trained.all, a[title].base.all);
  const rise = (title: string): number[] => paired(a[title].trained.last, a[title].trained.first);
  const claim = (text: string, measure: string, differences: number[], expected = true): string[] => [
    text,
    measure,
    cell(differences),
    verdict(isGain(differences) === expected),
  ];
  printTable(
    "The paper's claims, in Setting A",
    ['Claim', 'Measure', 'Here', 'Verdict'],
    [
      claim('Gains carry to 8 tasks', 'Lake Easy, trained − base', overBase('Lake Easy')),
      claim('Gains carry to Hard', 'Lake Hard, trained − base', overBase('Lake Hard')),
      claim('Gains carry to Alchemy', 'Alchemy Easy, trained − base', overBase('Alchemy Easy')),
      claim('Gains carry to Terminal', 'Terminal, trained − base', overBase('Terminal')),
      claim('Terminal does not rise across different tasks', 'Position 7 − 0', rise('Terminal'), false),
      claim('Terminal rises in a Ralph loop', 'Position 7 − 0', rise('Terminal, Ralph loop')),
    ],
  );
  const falls = async (preset: string): Promise<number[]> =>
    (await trainSeeds(preset)).map(STABILITY_FIGURES['Largest fall in reward']);
  const extra = paired(await falls('cod-mixed'), await falls('cod-lake'));
  console.log(
    `Setting B is less stable: largest fall in reward, B − A, ${cell(extra, 3)}. ${verdict(isGain(extra))}.\n`,
  );
}

async function stability(): Promise<void> {
  // The second setting has the most staleness that the authors allow.
  for (const stale of [
    STALE_SAMPLES,
    { ...STALE_SAMPLES, 'optimiser.staleness': 20, 'optimiser.steps': 4 },
  ]) {
    const figures: number[][][] = [];
    for (const { changes } of Object.values(GRADIENT_ESTIMATORS)) {
      const runs = await trainSeeds('cod-alchemy', { ...stale, ...changes });
      figures.push(Object.values(STABILITY_FIGURES).map((figure) => runs.map(figure)));
    }
    const title = `Staleness ${stale['optimiser.staleness']}, ${stale['optimiser.steps']} steps a batch`;
    printTable(
      title,
      ['Estimator', ...Object.keys(STABILITY_FIGURES)],
      Object.values(GRADIENT_ESTIMATORS).map(({ title }, index) => [
        title,
        ...figures[index].map((values) => cell(values, 3)),
      ]),
    );

    const [grpo, rec, adaptive] = figures.map(([early, late, fall, reward]) => ({
      early,
      late,
      fall,
      reward,
    }));
    const claims: [string, string, number[]][] = [
      ["REC's mean advantage starts negative", '−(first updates)', rec.early.map((value) => -value)],
      ['It keeps falling', 'First − last updates', paired(rec.early, rec.late)],
      [
        'GRPO is less steady than reweighting',
        'Largest fall, GRPO − adaptive',
        paired(grpo.fall, adaptive.fall),
      ],
      [
        'REC ends worse than reweighting',
        'Final reward, adaptive − REC',
        paired(adaptive.reward, rec.reward),
      ],
    ];
    printTable(
      `The paper's claims. ${title}`,
      ['Claim', 'Measure', 'Here', 'Verdict'],
      claims.map(([text, measure, values]) => [text, measure, cell(values, 3), verdict(isGain(values))]),
    );
  }
}

const PARTS = new Map(Object.entries({ lake, presets, transfer, stability }));
for (const name of process.argv.length > 2 ? process.argv.slice(2) : PARTS.keys()) {
  if (!PARTS.has(name)) throw new Error(`There is no part "${name}". Try ${[...PARTS.keys()].join(', ')}.`);
  await PARTS.get(name)!();
}
