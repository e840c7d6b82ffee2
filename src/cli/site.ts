/** The built page, served to this computer only. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import sirv from 'sirv';
import { InputError, messageOf } from '../core/errors';
import { packageRoot } from './packageRoot';
import { printAside } from './output';

/** Answers a request itself, or calls `next` to leave it to the page's files. */
export type Handler = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/** Answers a request to open a WebSocket. */
export type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

/** sirv throws on a backward range, and misreads any other kind than this one. */
function isPlainRange(header: string): boolean {
  const [, start, end] = /^bytes=(\d{1,15})-(\d{0,15})$/.exec(header) ?? [];
  return start !== undefined && (end === '' || Number(start) <= Number(end));
}

/** Serves a folder. No request ends the server. */
export function folderListener(folder: string, first: Handler = (_, __, next) => next()): RequestListener {
  // `dev` looks files up on each request, so a rebuild does not need a restart.
  const files = sirv(folder, { dev: true, etag: true });
  return async (request, response) => {
    // HTTP lets a server ignore a range, and send the whole file.
    if (!isPlainRange(request.headers.range ?? '')) delete request.headers.range;
    try {
      await first(request, response, () => files(request, response));
    } catch (error) {
      printAside(`warning: ${request.url!.split('?')[0]} could not be served. ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end();
    }
  };
}

/** Resolves to the page's address. `first` sees each request before the page's files do. */
export async function serveSite(port: string, first?: Handler, upgrade?: Upgrade): Promise<string> {
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new InputError('--port must be a whole number from 0 to 65535.');
  const site = join(packageRoot(), 'dist', 'site');
  if (!existsSync(site)) throw new InputError('The page is not built yet. Run "npm run build" first.');

  const server = createServer(folderListener(site, first)).listen(Number(port), '127.0.0.1');
  if (upgrade) server.on('upgrade', upgrade);
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new InputError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
