import { Command } from 'commander';
import { InputError } from '../../core/errors';
import { serveSite } from '../site';

async function serve({ port }: { port: string }, command: Command): Promise<void> {
  if (command.args.length > 0)
    throw new InputError(`There is no command "${command.args[0]}". See credit-lab --help.`);
  console.log(`Credit Lab is at ${await serveSite(port)}`);
}

export const serveCommand = (): Command =>
  new Command('serve')
    .description('serve the page on this computer only')
    .option('--port <n>', 'the port; 0 picks a free one', '4173')
    .allowExcessArguments()
    .action(serve);
