/** The built site on a port of its own, with changes that a test makes to its files. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { folderListener } from '../src/cli/site';

const SITE = 'dist/site';

export const builtFile = (path) => readFileSync(`${SITE}${path}`, 'utf8');

/** Where `answer` returns text, that is the response. */
export async function serveChanged(answer) {
  const listener = folderListener(SITE, async (request, response, next) => {
    const text = await answer(request);
    if (text === undefined) return next();
    const type = request.url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(text);
  });
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
