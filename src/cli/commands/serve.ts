import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import sirv from 'sirv';
import { InputError } from '../../core/errors';

async function serve({ port }: { port: string }, command: Command): Promise<void> {
  if (command.args.length > 0)
    throw new InputError(`There is no command "${command.args[0]}". See credit-lab --help.`);
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new InputError('--port must be a whole number from 0 to 65535.');
  const site = join(
    dirname(createRequire(import.meta.url).resolve('credit-lab/package.json')),
    'dist',
    'site',
  );
  if (!existsSync(site)) throw new InputError('The page is not built yet. Run "npm run build" first.');

  // `dev` looks files up on each request, so a rebuild does not need a restart.
  const server = createServer(sirv(site, { dev: true, etag: true })).listen(Number(port), '127.0.0.1');
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new InputError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });
  console.log(`Credit Lab is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}

export const serveCommand = (): Command =>
  new Command('serve')
    .description('serve the page on this computer only')
    .option('--port <n>', 'the port; 0 picks a free one', '4173')
    .allowExcessArguments()
    .action(serve);
