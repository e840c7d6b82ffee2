import { Command } from 'commander';
import { InputError } from '../../core/errors';
import { adapterOptions } from '../../policies/tinker/options';
import { Guard } from '../guard';
import { printLine } from '../output';
import { serveSite } from '../site';
import { openBridge } from '../tinker/bridge';
import { addServerOptions, refuseWithoutModel, serverOf, type ServerFlags } from '../tinker/flags';
import { pythonWithSdk } from '../tinker/python';
import { tinkerRoutes } from '../tinker/socket';

type ServeFlags = ServerFlags & { port: string };

async function serveWithModel(model: string, flags: ServeFlags): Promise<string> {
  const { rank } = adapterOptions.parse(flags);
  const python = pythonWithSdk();
  const server = await serverOf(model, rank, flags);
  const guard = new Guard();
  const offer = { model, rank, baseUrl: server.baseUrl };
  const { handler, upgrade } = tinkerRoutes(offer, guard, () => openBridge(server, { python }));
  return `${await serveSite(flags.port, handler, upgrade)}?token=${guard.token}`;
}

async function serve(flags: ServeFlags, command: Command): Promise<void> {
  if (command.args.length > 0)
    throw new InputError(`There is no command "${command.args[0]}". See credit-lab --help.`);
  if (flags.model === undefined) {
    refuseWithoutModel(flags);
    return printLine(`Credit Lab is at ${await serveSite(flags.port)}`);
  }
  printLine(`Credit Lab is at ${await serveWithModel(flags.model, flags)}`);
  printLine(`To train ${flags.model}, open that whole address and set Player to "Pretrained model".`);
}

export const serveCommand = (): Command =>
  addServerOptions(
    new Command('serve')
      .description('serve the page on this computer only')
      .option('--port <n>', 'the port; 0 picks a free one', '4173'),
    ['rank'],
  )
    .allowExcessArguments()
    .action(serve);
