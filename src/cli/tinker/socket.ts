/** Lets the page train on the server that the command line named. The page chooses neither the server nor the model. */
import type { IncomingMessage } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import * as z from 'zod';
import { messageOf } from '../../core/errors';
import { TINKER_ROUTE, type Offer } from '../../policies/tinker/offer';
import type { Guard } from '../guard';
import type { Handler, Upgrade } from '../site';
import type { Bridge } from './bridge';

/** `export` is left out, as it writes files. */
const request = z.object({
  id: z.int(),
  method: z.enum([
    'open',
    'render',
    'render_after_reply',
    'publish',
    'sample',
    'base_logprobs',
    'forward',
    'forward_backward',
    'optim_step',
    'save',
  ]),
  params: z.looseObject({}),
});

const isOurs = ({ url = '' }: IncomingMessage): boolean => url.split('?')[0] === `/${TINKER_ROUTE}`;

/** One bridge a connection, so a tab that closes frees its adapter. */
function relay(socket: WebSocket, connect: () => Promise<Bridge>): void {
  let bridge: Promise<Bridge> | undefined;
  socket.on('message', async (line) => {
    let id: unknown;
    try {
      const given = JSON.parse(String(line));
      ({ id } = given);
      const { method, params } = request.parse(given);
      const { tinker } = await (bridge ??= connect());
      socket.send(JSON.stringify({ id, result: await tinker(method, params) }));
    } catch (error) {
      socket.send(JSON.stringify({ id, error: messageOf(error) }));
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () =>
    bridge?.then(
      (open) => open[Symbol.asyncDispose](),
      () => undefined,
    ),
  );
}

export interface Routes {
  handler: Handler;
  upgrade: Upgrade;
}

export function tinkerRoutes(offer: Offer, guard: Guard, connect: () => Promise<Bridge>): Routes {
  const sockets = new WebSocketServer({ noServer: true });
  return {
    handler(request, response, next) {
      if (!isOurs(request)) return next();
      const refusal = guard.refusal(request);
      const headers = {
        'Cache-Control': 'no-store',
        'Content-Type': refusal ? 'text/plain' : 'application/json',
      };
      response.writeHead(refusal ? 403 : 200, headers).end(refusal ?? JSON.stringify(offer));
    },
    upgrade(request, socket, head) {
      if (isOurs(request) && !guard.refusal(request))
        return sockets.handleUpgrade(request, socket, head, (opened) => relay(opened, connect));
      socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    },
  };
}
