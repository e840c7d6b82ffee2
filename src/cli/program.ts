import { Command } from 'commander';
import type { Registry } from '../training/registry';
import { advantagesCommand } from './commands/advantages';
import { checkCommand } from './commands/check';
import { compareCommand } from './commands/compare';
import { evalCommand } from './commands/eval';
import { inspectCommand } from './commands/inspect';
import { presetsCommand } from './commands/presets';
import { rolloutCommand } from './commands/rollout';
import { serveCommand } from './commands/serve';
import { trainCommand } from './commands/train';
import { truthCommand } from './commands/truth';
import { viewCommand } from './commands/view';
import { withOwnFiles } from './ownFiles';
import { poolMemberCommand } from './pool';

export function createProgram(parts: Registry): Command {
  const registry = withOwnFiles(parts);
  return new Command('credit-lab')
    .description('A lab for credit assignment in multi-turn agent RL.')
    .addCommand(serveCommand(), { isDefault: true })
    .addCommand(presetsCommand())
    .addCommand(trainCommand(registry))
    .addCommand(evalCommand(registry))
    .addCommand(compareCommand(registry))
    .addCommand(truthCommand(registry))
    .addCommand(rolloutCommand(registry))
    .addCommand(checkCommand())
    .addCommand(inspectCommand(registry))
    .addCommand(advantagesCommand(registry))
    .addCommand(viewCommand())
    .addCommand(poolMemberCommand(registry), { hidden: true });
}
