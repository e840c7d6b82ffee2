#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../core/errors';
import { evalCommand } from './commands/eval';
import { inspectCommand } from './commands/inspect';
import { presetsCommand } from './commands/presets';
import { rolloutCommand } from './commands/rollout';
import { serveCommand } from './commands/serve';
import { trainCommand } from './commands/train';

const program = new Command('credit-lab')
  .description('A lab for credit assignment in multi-turn agent RL.')
  .addCommand(serveCommand, { isDefault: true })
  .addCommand(presetsCommand)
  .addCommand(trainCommand)
  .addCommand(evalCommand)
  .addCommand(rolloutCommand)
  .addCommand(inspectCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
