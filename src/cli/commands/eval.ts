import { Command } from 'commander';
import { InputError } from '../../core/errors';
import { configure } from '../../training/config/edit';
import { evaluate } from '../../training/evaluate';
import { Arena } from '../../training/rollouts/arena';
import { localSource } from '../../training/rollouts/source';
import { loadRun } from '../files';
import { jsonOption, readChanges, setOption } from '../options';
import { printEvaluations, printJson } from '../output';

async function evaluateRun(path: string, flags: { set?: string[]; json?: boolean }): Promise<void> {
  const { config: trained, dataset, checkpoint } = await loadRun(path);
  if (!checkpoint) throw new InputError(`${path} holds no weights to evaluate.`);
  const config = configure(trained, readChanges(flags.set));
  const source = localSource(await Arena.load({ config, dataset }));
  const evaluation = await evaluate(checkpoint.policy.network, config, source);
  if (flags.json) printJson(evaluation);
  else printEvaluations({ base: await evaluate(checkpoint.base, config, source), trained: evaluation });
}

export const evalCommand = new Command('eval')
  .description('evaluate a saved policy, on any environment')
  .argument('<run>', 'a run file')
  .addOption(setOption())
  .addOption(jsonOption())
  .action(evaluateRun);
