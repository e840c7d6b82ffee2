/** Single requests, for setting a connection up. */
import { plural } from '../../core/format';
import { Client } from './client';
import { readConnection, readServer, type Connection } from './connection';
import { Gateway, withTimeout } from './gateway';
import { LIST_TIMEOUT, type Limits } from './limits';

/** Enough for the providers that refuse a limit below 16. */
const TEST_TOKENS = 32;

export function listModels(connection: Connection, stop: AbortSignal): Promise<string[]> {
  const client = new Client(readServer(connection));
  return withTimeout(LIST_TIMEOUT, stop, (signal) => client.listModels(signal));
}

/** A real completion, since many servers list their models without checking the key. */
export async function testConnection(
  connection: Connection,
  limits: Limits,
  stop: AbortSignal,
): Promise<string> {
  const client = new Client(readConnection(connection));
  const gateway = new Gateway({
    // Two requests, in case the first names the wrong length field.
    limits: {
      ...limits,
      maxRequests: 2,
      maxTokens: 1000,
      replyTokens: TEST_TOKENS,
      retries: 0,
      scoreCutReplies: true,
    },
    signal: stop,
  });
  const startedAt = performance.now();
  const { tokens } = await gateway.ask({ client, role: 'policy' }, [{ role: 'user', content: 'Say OK.' }]);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  if (gateway.spending.cutReplies)
    return `Connected in ${seconds} s. The reply used all ${TEST_TOKENS} tokens of the test, as a reasoning model's does.`;
  const counted = gateway.spending.estimatedReplies
    ? ' The server reports no token counts, so they are estimated.'
    : '';
  return `Connected: ${plural(tokens, 'token')} in ${seconds} s.${counted}`;
}
