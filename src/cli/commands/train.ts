import { setImmediate as nextTurn } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { InputError } from '../../core/errors';
import { mean } from '../../core/math';
import { BASES } from '../../policies/language/bases';
import { describeBase } from '../../policies/language/bases/base';
import { LANGUAGE_POLICY } from '../../policies/language/model';
import { BACKEND_CHOICES, type BackendChoice } from '../../training/backendNames';
import { configure, differences, type Changes } from '../../training/config/edit';
import { endsTenth, isOver, LENGTH_SETTINGS, START, withLength } from '../../training/length';
import type { TrainedRun, TrainOptions } from '../../training/loop';
import { presetConfig } from '../../training/presets';
import { Runner } from '../../rollouts/runner';
import { poolSource } from '../../training/pool';
import type { Run } from '../../training/run';
import { loadRun } from '../files';
import { writeRunFile } from '../../training/runFile';
import { Keeper, onEnding } from '../keeper';
import { jsonOption, noteUnused, readChanges, setOption } from '../options';
import { printEvaluations } from '../evaluationTable';
import { printAside, printJson, printLine } from '../output';
import { addEnvOptions, movedToOwn, withEnvironment, type EnvFlags } from '../ownEnvironment';
import { withEstimator } from '../ownFiles';
import { CORES, withPool, workersOption } from '../pool';
import { corpusOption, loadQuestions, questionsOption, type QuestionFlags } from '../questions';
import { addServerOptions, refuseWithoutModel } from '../tinker/flags';
import { trainPretrained, type PretrainedFlags } from '../tinker/train';
import { forceOption, openOutput, type Output } from '../writer';
import type { Registry } from '../../training/registry';

interface TrainFlags extends QuestionFlags, PretrainedFlags, EnvFlags {
  seed?: string;
  updates?: string;
  estimator?: string;
  truncation?: string;
  backend: BackendChoice;
  workers?: number;
  set?: string[];
  resume?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
}

/** An update has too few shards and groups for more. */
const MOST_WORKERS = 8;

async function startingRun(
  preset: string | undefined,
  resume: string | undefined,
  changes: Changes,
  registry: Registry,
): Promise<Run> {
  if (resume === undefined) {
    if (preset === undefined)
      throw new InputError('Name a preset, such as cod-lake. "credit-lab presets" lists them.');
    return { config: presetConfig(preset, changes, registry), history: [], samples: [] };
  }
  const run = await loadRun(resume, registry);
  const position = run.checkpoint ?? run.adapter;
  if (!position) throw new InputError(`${resume} holds no weights to train.`);
  const config = configure(run.config, changes, registry);
  const changed = Object.keys(differences(run.config, config, registry)).find(
    (path) => !LENGTH_SETTINGS.includes(path),
  );
  if (changed || (preset ?? config.preset) !== config.preset) {
    throw new InputError(
      `A resumed run keeps its ${changed ?? 'preset'}. Only --updates and maxTokens may change.`,
    );
  }
  const done = position.update;
  if (config.updates < done)
    throw new InputError(
      `${resume} has done ${done} updates. --updates is the total, so it must be at least ${done}.`,
    );
  const resumed = withLength(run, config);
  const { costWarmup } = resumed.config.rewards;
  if (costWarmup !== config.rewards.costWarmup)
    printAside(
      `rewards.costWarmup becomes ${costWarmup}, so that the query cost keeps the schedule it has had.`,
    );
  return resumed;
}

/** Trains, and saves as it goes. A signal or a failure leaves the last whole update in the file. */
async function trainSaving(
  out: Output,
  train: (onUpdate: TrainOptions['onUpdate']) => Promise<TrainedRun>,
): Promise<TrainedRun> {
  const [keeper, { path }] = [new Keeper(out, writeRunFile), out];
  const leave = (): void => {
    keeper.flush();
    const update = keeper.saved?.checkpoint?.update;
    if (update)
      printAside(`Update ${update} is saved. To go on: credit-lab train --resume ${path} --out ${path}`);
  };
  // A handler runs only between updates, so there is none while there is nothing to save.
  let release: (() => void) | undefined;
  const run = await train(async ({ checkpoint }, soFar) => {
    release ??= onEnding((signal) => {
      leave();
      release!();
      out[Symbol.dispose]();
      process.kill(process.pid, signal);
    });
    keeper.keep(soFar);
    const isLast = isOver(soFar.config, checkpoint);
    if (isLast) keeper.flush();
    // Training on wasm never returns to the event loop by itself, and signals and timers wait there.
    await nextTurn();
    if (isLast) release();
  }).catch((error: unknown) => {
    leave();
    release?.();
    throw error;
  });
  keeper.save(run);
  return run;
}

async function trainPreset(preset: string | undefined, flags: TrainFlags, parts: Registry): Promise<void> {
  const { seed, updates, estimator, truncation, env, resume } = flags;
  const shortcuts = { seed, updates, 'credit.estimator': estimator, 'truncation.rule': truncation };
  const changes = await withEstimator(readChanges(flags.set, shortcuts, parts), parts);
  if (env !== undefined && flags.model === undefined && resume === undefined)
    throw new InputError(
      'Only a pretrained model can be trained in your environment. Name one with --model.',
    );
  const [from, all] =
    env !== undefined && resume === undefined ? movedToOwn(preset, changes) : [preset, changes];
  const start = await startingRun(from, resume, all, parts);
  const { registry, dataset } = await withEnvironment(flags, parts, resume === undefined ? undefined : start);
  start.dataset ??= dataset ?? (await loadQuestions(flags, start.config));
  const inputs = [flags.questions, flags.corpus];
  using out = await openOutput(flags.out, { inputs, resumes: flags.resume, force: flags.force });

  if (flags.model !== undefined || start.adapter)
    return await trainPretrained(start, changes, flags, out, registry);
  refuseWithoutModel(flags);

  const { config } = start;
  const refusal = (await Runner.load(start, { registry })).refusal();
  if (refusal) throw new InputError(refusal);
  noteUnused(changes, [config], 'training', registry);
  // The small policy's batches are over before a process could take them.
  const usual = registry.policies[config.policy.kind].playsOnBackend ? Math.min(CORES, MOST_WORKERS) : 1;
  const workers = flags.backend === 'cpu' || flags.backend === 'webgpu' ? 1 : (flags.workers ?? usual);

  // tfjs takes a while to load, so mistakes are reported first.
  const [{ startBackend }, { train }] = await Promise.all([
    import('../../training/backend'),
    import('../../training/loop'),
  ]);
  // Node has no WebGPU of its own, so there is nothing to choose between.
  const backend = (await startBackend(flags.backend === 'auto' ? 'wasm' : flags.backend)).name;
  const startedAt = performance.now();
  const trainWith = (keep?: TrainOptions['onUpdate']): Promise<TrainedRun> => {
    const options: TrainOptions = {
      registry,
      withSamples: flags.out !== undefined,
      onUpdate(progress, soFar) {
        const { update, decisions, reward } = progress.metrics;
        const tokens = config.maxTokens > 0 ? `  ${decisions}/${config.maxTokens} tokens` : '';
        if (endsTenth(config, soFar.history.at(-2) ?? START))
          printAside(`update ${update}/${config.updates}${tokens}  reward ${reward.toFixed(3)}`);
        return keep?.(progress, soFar);
      },
    };
    if (workers === 1) return train(start, options);
    return withPool(workers, registry, async (members) => {
      await Promise.all(members.map((member) => member.load({ config, dataset: start.dataset })));
      return train(start, { ...options, source: poolSource(members, registry) });
    });
  };
  const run = await (out ? trainSaving(out, trainWith) : trainWith());
  const seconds = (performance.now() - startedAt) / 1000;

  const { checkpoint, history, random, before, after } = run;
  const { update, decisions } = checkpoint;
  const truncatedShare = mean(history.map((metrics) => metrics.truncatedShare));
  if (flags.json)
    return printJson({
      config,
      backend,
      updates: update,
      decisions,
      rollouts: checkpoint.rollouts,
      seconds,
      truncatedShare,
      random,
      before,
      after,
    });
  printLine(
    `${config.preset}, seed ${config.seed}: ${update} updates and ${decisions} tokens in ${seconds.toFixed(1)} s on ${backend}; ` +
      `${(100 * truncatedShare).toFixed(1)}% of rollouts cut\n`,
  );
  printEvaluations({ config, dataset: run.dataset }, { random, before, after });
  if (config.policy.kind === LANGUAGE_POLICY)
    printLine(`\nThe base model is "${config.policy.base}". ${describeBase(BASES[config.policy.base])}`);
}

export const trainCommand = (registry: Registry): Command =>
  addServerOptions(addEnvOptions(new Command('train')))
    .option('--adapter <folder>', "write the trained adapter there, in PEFT's format")
    .optionsGroup('Options:')
    .description('train a policy')
    .argument('[preset]', 'see "credit-lab presets"')
    .option('--seed <n>', 'the random seed')
    .option('--updates <n>', 'how many batches to train on')
    .option('--estimator <name>', 'how to assign credit: a name, or the path of your own module')
    .option('--truncation <name>', 'when to cut rollouts')
    .addOption(new Option('--backend <name>', 'where tfjs computes').choices(BACKEND_CHOICES).default('auto'))
    .addOption(
      workersOption('processes that share the work on wasm; for a language model, by default one a core'),
    )
    .addOption(setOption())
    .addOption(questionsOption().conflicts(['resume', 'env']))
    .addOption(corpusOption().conflicts(['resume', 'env']))
    .option('--resume <run>', 'continue a run file, instead of starting a preset')
    .option('--out <run>', 'write a run file')
    .addOption(forceOption())
    .addOption(jsonOption())
    .action((preset, flags) => trainPreset(preset, flags, registry));
