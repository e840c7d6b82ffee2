import { Command } from 'commander';
import { InputError } from '../../core/errors';
import type { Evaluation } from '../../training/evaluate';
import {
  CONTENDERS,
  evaluateContender,
  evaluationConfig,
  unfamiliarEnvironments,
  type Contender,
} from '../../experiments/transfer';
import { loadRun } from '../files';
import { jsonOption, noteUnused, readChanges, setOption } from '../options';
import { printEvaluations } from '../evaluationTable';
import { printAside, printJson } from '../output';
import type { Registry } from '../../training/registry';

async function evaluateRun(
  path: string,
  flags: { set?: string[]; json?: boolean },
  registry: Registry,
): Promise<void> {
  const changes = readChanges(flags.set, {}, registry);
  const run = await loadRun(path, registry);
  if (!run.checkpoint) throw new InputError(`${path} holds no weights to evaluate.`);
  const setup = { config: evaluationConfig(run.config, changes, registry), dataset: run.dataset };
  noteUnused(changes, [setup.config], 'evaluation', registry);
  const policies = { base: run.checkpoint.base, trained: run.checkpoint.policy.network };
  for (const title of unfamiliarEnvironments(policies.trained, setup.config, registry))
    printAside(`warning: this policy shares no feature with ${title}, so it plays it at random.`);

  if (registry.policies[policies.trained.kind].playsOnBackend)
    await (await import('../../training/backend')).startBackend('wasm');
  const trained = await evaluateContender('trained', setup, policies, registry);
  if (flags.json) return printJson(trained);
  const columns: Record<string, Evaluation> = {};
  for (const contender of Object.keys(CONTENDERS) as Contender[]) {
    if (contender === 'emptyNote' && !trained.successByPosition) continue;
    columns[CONTENDERS[contender].toLowerCase()] =
      contender === 'trained' ? trained : await evaluateContender(contender, setup, policies, registry);
  }
  printEvaluations(setup, columns);
}

export const evalCommand = (registry: Registry): Command =>
  new Command('eval')
    .description('evaluate a saved policy, on any environment')
    .argument('<run>', 'a run file')
    .addOption(setOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      `
Examples:
  credit-lab eval run.json --set lake.level=hard --set evaluation.tasks=8
  credit-lab eval run.json --set environment=terminal --set sequence.repeatTask=true`,
    )
    .action((path, flags) => evaluateRun(path, flags, registry));
