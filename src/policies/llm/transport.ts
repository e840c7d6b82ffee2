/** Every request to a model's server goes through here. */
import type { Connection } from './connection';
import { Fault, faultIn } from './faults';
import { PROVIDERS, type Provider } from './providers';

const KNOCK_TIMEOUT = 5000;
const FROM_A_PUBLIC_PAGE =
  ' If the browser asked about your local network, allow it. This page can reach plain http only at localhost, a private IP address or a .local name, and in Safari not at all.';

/** All the headers that go out. The SDK's own would fail some servers' CORS checks. */
export function headersFor({ provider, key }: Connection): Record<string, string> {
  const headers: Record<string, string> = { 'content-type': 'application/json' };
  if (PROVIDERS[provider].protocol === 'openai')
    return key ? { ...headers, authorization: `Bearer ${key}` } : headers;
  return {
    ...headers,
    'x-api-key': key,
    'anthropic-version': '2023-06-01',
    'anthropic-dangerous-direct-browser-access': 'true',
  };
}

/** Whether anything answers at the address. It carries no key, and CORS does not apply to it. */
export function knock(baseUrl: string, signal = AbortSignal.timeout(KNOCK_TIMEOUT)): Promise<boolean> {
  return fetch(`${baseUrl}/models`, { mode: 'no-cors', credentials: 'omit', signal }).then(
    () => true,
    () => false,
  );
}

export class Transport {
  private hasAnswered = false;

  constructor(private readonly connection: Connection) {}

  /** Resolves to the body of a good response. Otherwise it throws a Fault, or the signal's reason. */
  async send(url: string, init: RequestInit): Promise<string> {
    let response: Response, text: string;
    try {
      response = await this.fetch(url, init);
      this.hasAnswered = true;
      text = await response.text();
    } catch (error) {
      init.signal?.throwIfAborted();
      throw await this.explain(error as Error);
    }
    const fault = faultIn(response, text, this.connection);
    if (fault) throw fault;
    return text;
  }

  private fetch(url: string, { method, body, signal }: RequestInit): Promise<Response> {
    return fetch(url, {
      method,
      body,
      signal,
      headers: headersFor(this.connection),
      credentials: 'omit',
      redirect: 'manual',
      referrerPolicy: 'no-referrer',
    });
  }

  /** Whether this page can read the server's answers. A refusal of the key may come with CORS headers on one path only. */
  private letsPageIn(): Promise<boolean> {
    return this.fetch(`${this.connection.baseUrl}/models`, {
      signal: AbortSignal.timeout(KNOCK_TIMEOUT),
    }).then(
      ({ status }) => status !== 401 && status !== 403,
      () => false,
    );
  }

  /** Node gives the cause of a failed fetch. A browser gives none, so further requests tell a lost connection, CORS and a dead server apart. */
  private async explain({ cause }: Error): Promise<Fault> {
    const { baseUrl, provider } = this.connection;
    const code = (cause as { code?: string } | undefined)?.code;
    const why = code ? ` (${code})` : '';
    if (
      this.hasAnswered ||
      /SOCKET|RESET|HEADERS_TIMEOUT/.test(why) ||
      (!cause && (await this.letsPageIn()))
    ) {
      return new Fault(
        'dropped',
        `The connection to ${baseUrl} was lost${why}. Check that the server is still running, then resume.`,
      );
    }
    if (!cause && (await knock(baseUrl))) {
      return new Fault(
        'cors',
        `${baseUrl} is up, but does not let pages from ${globalThis.location?.origin} call it (CORS). ${PROVIDERS[provider].corsRemedy}`,
      );
    }
    const { portHint }: Provider = PROVIDERS[provider];
    const permission = globalThis.location?.protocol === 'https:' ? FROM_A_PUBLIC_PAGE : '';
    return new Fault(
      'unreachable',
      `Nothing answers at ${baseUrl}${why}. Start the server, and check the address and port.${portHint ? ` ${portHint}` : ''}${permission}`,
    );
  }
}
