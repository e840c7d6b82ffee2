import { Command } from 'commander';
import { gridOf, mapValues } from '../../core/lists';
import { bestOf, learningRateGrid, medianRollouts, TUNING_SEEDS, USUAL_TARGET } from '../../experiments/race';
import { budgetWarning } from '../../experiments/curves';
import type { Outcome } from '../../experiments/outcome';
import { InputError, messageOf } from '../../core/errors';
import { mean, range, sum } from '../../core/math';
import { shareOut } from '../../core/queue';
import { signed, whole, withMargin } from '../../core/format';
import { interval } from '../../core/statistics';
import { pairedDifference, VERDICT_RULE, type Difference } from '../../experiments/verdict';
import { trainingRefusal } from '../../training/config/conflicts';
import { differences, readSetting, type Changes } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { presetConfig } from '../../training/presets';
import type { Registry } from '../../training/registry';
import { Runner } from '../../rollouts/runner';
import type { Jobs } from '../jobs';
import { Ledger } from '../ledger';
import {
  jsonOption,
  noteUnused,
  readChanges,
  repeated,
  setOption,
  targetOption,
  wholeNumber,
} from '../options';
import { printJson, printTable } from '../output';
import { ownCodeOf, withEstimator } from '../ownFiles';
import { CORES, withPool, workersOption } from '../pool';
import { forceOption, type OutputFlags } from '../writer';

interface CompareFlags extends OutputFlags {
  vary: string[];
  seeds: number;
  target: number;
  tune?: boolean;
  set?: string[];
  workers?: number;
}

interface Variant {
  label: string;
  config: Config;
  tuningRollouts?: number;
}

export interface Comparison {
  preset: string;
  target: number;
  variants: {
    label: string;
    /** How it differs from the preset. */
    settings: Changes;
    learningRate: number;
    /** What choosing the learning rate cost. */
    tuningRollouts?: number;
    /** Its reward after training minus the first variant's. */
    difference?: Difference;
    runs: (Outcome & { seed: number })[];
  }[];
}

const MOST_VARIANTS = 100;

/** Every combination of the varied values, with the last --vary changing fastest. */
async function variantsOf(preset: string, flags: CompareFlags, registry: Registry): Promise<Variant[]> {
  const axes: Record<string, string[]> = Object.create(null);
  for (const text of flags.vary) {
    const [, path, list] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    const values = list
      ?.split(',')
      .map((value) => value.trim())
      .filter(Boolean);
    if (!values?.length) throw new InputError(`--vary takes path=a,b,c, not "${text}".`);
    if (path.trim() === 'seed') throw new InputError('--vary cannot change the seed. Use --seeds.');
    if (path.trim() in axes)
      throw new InputError(`${path} is varied twice. Give all its values in one list.`);
    if (gridOf(axes).length * values.length > MOST_VARIANTS)
      throw new InputError(`That makes more than ${MOST_VARIANTS} variants.`);
    if (flags.tune && path.trim() === 'optimiser.learningRate')
      throw new InputError('--tune chooses the learning rate, so it cannot be varied too.');
    axes[path.trim()] = values;
  }
  const shared = readChanges(flags.set, {}, registry);
  const variants: Variant[] = [];
  for (const texts of gridOf(axes)) {
    const varied = mapValues(texts, (text, path) => readSetting(path, text, registry));
    const pairs = Object.entries(texts);
    const label = pairs.map(([path, value]) => (pairs.length > 1 ? `${path}=${value}` : value)).join(' ');
    try {
      const config = presetConfig(preset, await withEstimator({ ...shared, ...varied }, registry), registry);
      const refusal =
        trainingRefusal(config, registry) ?? (await Runner.load({ config }, { registry })).refusal();
      if (refusal) throw new InputError(refusal);
      variants.push({ label, config });
    } catch (error) {
      throw new InputError(`Variant "${label}": ${messageOf(error)}`);
    }
  }
  const configs = variants.map(({ config }) => config);
  noteUnused({ ...shared, ...gridOf(axes)[0] }, configs, 'training', registry);
  return variants;
}

function printComparison({ variants, target }: Comparison, isTuned?: boolean): void {
  const rows = variants.map(({ label, learningRate, difference, runs }) => {
    const reached = runs.map(({ rolloutsToTarget }) => rolloutsToTarget);
    return {
      variant: label,
      ...(isTuned && { 'learning rate': String(learningRate) }),
      reward: withMargin(interval(runs.map(({ after }) => after.reward)), 3),
      'minus the first': difference ? withMargin(difference, 3, signed) : '',
      verdict: difference?.verdict ?? '',
      tokens: whole(mean(runs.map(({ tokens }) => tokens))),
      [`rollouts to ${target}`]: String(medianRollouts(reached) ?? 'not reached'),
      reached: `${reached.filter((rollouts) => rollouts !== null).length} of ${runs.length}`,
    };
  });
  printTable([Object.keys(rows[0]), ...rows.map(Object.values)]);
  console.log(
    '\nRewards are from the evaluation after training: the mean over seeds ± its 95% interval. Rollouts are the median, forks and dropped ones included.',
  );
  console.log(VERDICT_RULE);
}

async function compare(preset: string, flags: CompareFlags, registry: Registry): Promise<void> {
  const { target } = flags;
  presetConfig(preset, {}, registry);
  const variants = await variantsOf(preset, flags, registry);
  const seeds = range(flags.seeds).map((index) => variants[0].config.seed + index);
  using ledger = await Ledger.open<Outcome>('credit-lab-comparison', flags.out, { force: flags.force });
  const keyOf = (config: Config): unknown => [config, ownCodeOf(config), target];
  const outcomeOf = (config: Config, seed: number): Outcome | undefined =>
    ledger.get(keyOf({ ...config, seed }));

  /** Seeds go first, so that a comparison that is stopped early is still paired. */
  async function trainAll(members: Jobs[], entries: Variant[], onSeeds: number[]): Promise<void> {
    const jobs = onSeeds.flatMap((seed) =>
      entries.map(({ label, config }) => ({ label, config: { ...config, seed } })),
    );
    await shareOut(jobs, members, async (member, { label, config }) => {
      if (outcomeOf(config, config.seed)) return;
      const outcome = await member.train({ config }, target, false).catch((error) => {
        throw new InputError(`Variant "${label}", seed ${config.seed}: ${messageOf(error)}`);
      });
      ledger.set(keyOf(config), outcome);
      console.error(`${label}, seed ${config.seed}: reward ${outcome.after.reward.toFixed(3)}`);
    });
  }

  const size = Math.min(flags.workers ?? CORES, variants.length * seeds.length);
  await withPool(size, registry, async (members) => {
    if (flags.tune) {
      const grids = variants.map(({ label, config }) =>
        learningRateGrid(config).map((one) => ({
          label: `${label} at ${one.optimiser.learningRate}`,
          config: one,
        })),
      );
      await trainAll(members, grids.flat(), TUNING_SEEDS);
      grids.forEach((grid, index) => {
        const outcomes = grid.map(({ config }) => TUNING_SEEDS.map((seed) => outcomeOf(config, seed)!));
        variants[index].config = bestOf(
          grid.map(({ config }) => config),
          outcomes.map((runs) => runs.map(({ meanReward }) => meanReward)),
        );
        variants[index].tuningRollouts = sum(outcomes.flat().map(({ rollouts }) => rollouts));
      });
    }
    await trainAll(members, variants, seeds);
  });

  const rewards = variants.map(({ config }) => seeds.map((seed) => outcomeOf(config, seed)!.after.reward));
  const comparison: Comparison = {
    preset,
    target,
    variants: variants.map(({ label, config, tuningRollouts }, index) => ({
      label,
      settings: differences(presetConfig(preset, {}, registry), config, registry),
      learningRate: config.optimiser.learningRate,
      tuningRollouts,
      difference: index > 0 ? pairedDifference(rewards[index], rewards[0], 'rate') : undefined,
      runs: seeds.map((seed) => ({ seed, ...outcomeOf(config, seed)! })),
    })),
  };
  ledger.finish(comparison);
  const warning = budgetWarning(
    comparison.variants.flatMap(({ runs }, index) =>
      runs.map(({ tokens }) => ({ tokens, maxTokens: variants[index].config.maxTokens })),
    ),
  );
  if (warning) console.error(warning);
  if (flags.json) printJson(comparison);
  else printComparison(comparison, flags.tune);
}

export const compareCommand = (registry: Registry): Command =>
  new Command('compare')
    .description('train variants of a preset on the same seeds, on all cores')
    .argument('<preset>', 'see "credit-lab presets"')
    .requiredOption('--vary <path=a,b,c>', 'the values to compare; repeat it for every combination', repeated)
    .option('--seeds <n>', 'how many seeds', wholeNumber(1, 1000), 5)
    .addOption(targetOption('the reward to count rollouts to').default(USUAL_TARGET))
    .option('--tune', 'give each variant its best of three learning rates, chosen on other seeds')
    .addOption(setOption())
    .addOption(workersOption('how many runs at once; by default one a core'))
    .option('--out <file>', 'keep the results there as they come, and skip those that it holds')
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nExample:\n  credit-lab compare probe-chores --vary credit.estimator=grpo,gigpo,./mine.js',
    )
    .action((preset, flags) => compare(preset, flags, registry));
