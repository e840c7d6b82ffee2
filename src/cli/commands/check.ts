import { Command } from 'commander';
import { InputError } from '../../core/errors';
import { checkEnvironment } from '../../envs/own/check';
import { sourceOf } from '../../envs/own/host';
import { jsonOption, repeated } from '../options';
import { printJson, printTable } from '../output';
import { addEnvOptions, openNamed, type EnvFlags } from '../ownEnvironment';

async function check(flags: EnvFlags & { reply?: string[]; json?: boolean }): Promise<void> {
  if (flags.env === undefined) throw new InputError('Name your environment with --env.');
  const { dataset, host } = await openNamed(flags.env, flags);
  const findings = await checkEnvironment(host, sourceOf(dataset)!.turnLimit, flags.reply);
  const failed = findings.find(({ status }) => status === 'failed');
  if (flags.json) printJson({ name: dataset.name, passed: !failed, findings });
  else printTable(findings.map(({ check, status, message }) => [check, status, message]));
  if (failed) throw new InputError(`${dataset.name} failed the check "${failed.check}".`);
}

export const checkCommand = (): Command =>
  addEnvOptions(new Command('check'))
    .description('check that your environment is deterministic, ends in time and gives finite rewards')
    .option('--reply <text>', 'a reply to play with, in place of made-up ones; may be repeated', repeated)
    .addOption(jsonOption())
    .action(check);
