/** `train --model`: a pretrained model's run, on the server that the flags name. */
import { copyFile, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../core/errors';
import { percent } from '../../core/format';
import { mean } from '../../core/math';
import type { Tinker } from '../../policies/tinker/api';
import { adapterOptions } from '../../policies/tinker/options';
import { Runner } from '../../rollouts/runner';
import { differences, type Changes } from '../../training/config/edit';
import {
  adapterRun,
  checkServerCanTrain,
  pretrainedConfig,
  UNSCORED_SHARE,
  withOptions,
  type AdapterRun,
} from '../../training/pretrained/run';
import { missingSignals } from '../../training/ownSignals';
import type { Registry } from '../../training/registry';
import type { Run } from '../../training/run';
import { writeRunFile } from '../../training/runFile';
import { causeOf } from '../files';
import { Keeper, onEnding } from '../keeper';
import { flagOf, noteUnused } from '../options';
import { printEvaluations } from '../evaluationTable';
import { printAside, printJson, printLine } from '../output';
import { openOutput, type Output, type OutputFlags } from '../writer';
import { openBridge } from './bridge';
import { serverOf, type ServerFlags } from './flags';

export interface PretrainedFlags extends ServerFlags, OutputFlags {
  adapter?: string;
}

function newRun(
  run: Run,
  model: string,
  changes: Changes,
  flags: PretrainedFlags,
  registry: Registry,
): AdapterRun {
  if (run.checkpoint)
    throw new InputError("This run trains one of the lab's own policies, so it cannot go on with --model.");
  const config = pretrainedConfig(run.config, changes, registry);
  checkServerCanTrain(config, registry);
  const replaced = Object.entries(differences(run.config, config, registry)).map((entry) => entry.join('='));
  if (replaced.length > 0) printAside(`For a pretrained model, unless you set them: ${replaced.join(', ')}.`);
  return adapterRun({ ...run, config }, model, adapterOptions.parse(flags));
}

/** The file alone must not make the command start a server, download a model or connect anywhere. */
function resumedRun(run: AdapterRun, flags: PretrainedFlags): AdapterRun {
  const { model, options } = run.adapter;
  if (flags.model === undefined && flags.baseUrl === undefined)
    throw new InputError(
      `This run trains ${model}. To go on, give its server with --base-url, or name it with --model to start SkyRL on this computer.`,
    );
  if ((flags.model ?? model) !== model) throw new InputError(`A resumed run keeps its model, ${model}.`);
  if ((flags.rank ?? options.rank) !== options.rank)
    throw new InputError(`A resumed run keeps its ${flagOf('rank')}, ${options.rank}.`);
  return withOptions(run, adapterOptions.parse({ ...options, ...flags }));
}

async function openAdapterFile(
  { adapter: folder, force }: PretrainedFlags,
  name: string,
): Promise<Output | undefined> {
  if (folder === undefined) return undefined;
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new InputError(`Cannot make the folder ${folder}: ${causeOf(error)}.`);
  });
  return openOutput(join(folder, name), { force });
}

async function exportAdapter(tinker: Tinker, outputs: Record<string, Output>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'credit-lab-'));
  try {
    await tinker('export', { folder });
    for (const [name, output] of Object.entries(outputs))
      await output.writeWith((path) => copyFile(join(folder, name), path));
  } finally {
    await rm(folder, { recursive: true });
  }
}

function printUpdate({ config, history }: Run): void {
  const { update, reward, metrics, optimisation } = history.at(-1)!;
  const unscored = metrics[UNSCORED_SHARE] > 0 ? `  ${percent(metrics[UNSCORED_SHARE])} unscored` : '';
  printAside(
    `update ${update}/${config.updates}  reward ${reward.toFixed(3)}  sampler gap ${optimisation!.samplerGap!.toFixed(4)}${unscored}`,
  );
}

function printResult(run: AdapterRun, seconds: number, flags: PretrainedFlags): void {
  const { config, history, before, after } = run;
  const { model, state, update: updates, decisions, rollouts } = run.adapter;
  const truncatedShare = mean(history.map((metrics) => metrics.truncatedShare));
  if (flags.json)
    return printJson({
      config,
      model,
      state,
      updates,
      decisions,
      rollouts,
      seconds,
      truncatedShare,
      before,
      after,
    });
  printLine(
    `${model}, seed ${config.seed}: ${updates} updates and ${decisions} tokens in ${seconds.toFixed(1)} s\n`,
  );
  printEvaluations(run, { before: before!, after: after! });
  if (state) printLine(`\nThe server keeps the adapter as ${state}.`);
  if (flags.adapter) printLine(`It is in ${flags.adapter}, in PEFT's format.`);
}

export async function trainPretrained(
  start: Run,
  changes: Changes,
  flags: PretrainedFlags,
  out: Output | undefined,
  registry: Registry,
): Promise<void> {
  let run = start.adapter
    ? resumedRun(start as AdapterRun, flags)
    : newRun(start, flags.model!, changes, flags, registry);
  const { model, options } = run.adapter;
  noteUnused(changes, [run.config], 'adapter', registry);
  using config = await openAdapterFile(flags, 'adapter_config.json');
  using weights = await openAdapterFile(flags, 'adapter_model.safetensors');
  const runner = await Runner.load(run, { registry });

  const keeper = out && new Keeper(out, writeRunFile);
  const sayHowToResume = (): void => {
    const update = keeper?.saved?.adapter?.update;
    if (update)
      printAside(`Update ${update} is saved. To go on, run the same command with --resume ${out!.path}.`);
  };
  const release = onEnding((signal) => {
    sayHowToResume();
    release();
    for (const output of [out, config, weights]) output?.[Symbol.dispose]();
    process.kill(process.pid, signal);
  });
  try {
    using server = await serverOf(model, options.rank, flags);
    await using bridge = await openBridge(server);
    const [{ startBackend }, { PretrainedPolicy }, { trainAdapter }] = await Promise.all([
      import('../../training/backend'),
      import('../../training/pretrained/policy'),
      import('../../training/pretrained/train'),
    ]);
    await startBackend('wasm');
    const policy = new PretrainedPolicy(runner, run.adapter, bridge.tinker);
    const startedAt = performance.now();
    for await (run of trainAdapter(run, policy)) {
      // An update here is dear, so none waits to be saved.
      keeper?.keep(run);
      keeper?.flush();
      if (!run.after) printUpdate(run);
      if (!run.after && run.adapter.update === 1)
        for (const warning of missingSignals(run, registry)) printAside(`warning: ${warning}`);
    }
    const seconds = (performance.now() - startedAt) / 1000;
    keeper?.save(run);
    if (config && weights) {
      await policy.open();
      await exportAdapter(bridge.tinker, {
        'adapter_config.json': config,
        'adapter_model.safetensors': weights,
      });
    }
    printResult(run, seconds, flags);
  } catch (error) {
    sayHowToResume();
    throw error;
  } finally {
    release();
  }
}
