/** Keeps a route of the local server to the person who started it. Other accounts and other sites can reach its port too. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port will do, as an ssh tunnel may change it. Another name means that someone else's page was pointed here. */
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

function isOwnPage({ headers }: IncomingMessage): boolean {
  const { host = '', origin = `http://${host}`, 'sec-fetch-site': site = 'same-origin' } = headers;
  return LOOPBACK.test(host) && origin === `http://${host}` && ['same-origin', 'none'].includes(`${site}`);
}

/** The token travels as `?token=`. A cookie would go to every other port of this computer as well. */
export class Guard {
  readonly token = randomBytes(24).toString('hex');

  /** Why a request, or a WebSocket's opening one, is refused. Undefined if it may pass. */
  refusal(request: IncomingMessage): string | undefined {
    if (!isOwnPage(request)) return 'This server answers only its own page, on this computer.';
    const given = Buffer.from(new URLSearchParams(request.url!.split('?')[1]).get('token') ?? '');
    const due = Buffer.from(this.token);
    if (given.length !== due.length || !timingSafeEqual(given, due))
      return 'Open the whole address that the command printed, with its token. Each start makes a new one.';
  }
}
