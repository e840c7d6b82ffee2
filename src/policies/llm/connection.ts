import { attempt, InputError } from '../../core/errors';
import { PROVIDERS, type ProviderName } from './providers';

export interface Connection {
  provider: ProviderName;
  baseUrl: string;
  model: string;
  /** Held in memory only. Empty when the server needs none. */
  key: string;
}

/** Takes an address as people paste it: without the scheme, without /v1, or with the endpoint on the end. */
export function readAddress(text: string): string {
  const typed = text.trim();
  if (typed === '') throw new InputError("Give the server's address, such as http://localhost:8000/v1.");
  const plain = /^(localhost|[\d.]+|\[.*\]|[^/]*:\d+)(\/|$)/.test(typed);
  const whole = typed.includes('://') ? typed : `${plain ? 'http' : 'https'}://${typed}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  // The address is never quoted here, as it may be a key pasted into the wrong field.
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('The address must be an http or https URL, such as http://localhost:8000/v1.');
  if (url.username || url.password || url.search)
    throw new InputError('The address must hold no password or query. Give the key separately.');
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|messages|models)$/, '');
  return url.origin + (path || '/v1');
}

/** The server that a key belongs to, or undefined while the address is unreadable. */
export function originOf(address: string): string | undefined {
  return attempt(() => new URL(readAddress(address)).origin);
}

/** All but the model, which listing the models does not need. */
export function readServer(connection: Connection): Connection {
  const { title, needsKey, baseUrl: usual } = PROVIDERS[connection.provider];
  const baseUrl = readAddress(connection.baseUrl);
  const key = connection.key.trim().replace(/^Bearer\s+/i, '');
  if (needsKey && key === '' && baseUrl === usual) throw new InputError(`${title} needs an API key.`);
  // fetch would refuse such a header with a message that quotes it.
  if (/[^ -~]/.test(key))
    throw new InputError('The API key holds a character that no key has. Copy it again.');
  return { ...connection, baseUrl, key, model: connection.model.trim() };
}

export function readConnection(connection: Connection): Connection {
  const read = readServer(connection);
  if (read.model === '') throw new InputError("Give the model's name.");
  return read;
}

/** Shorter keys are placeholders such as "none", which are also ordinary words. */
const SHORTEST_SECRET = 8;

/** Servers quote keys in their errors, so all that they send passes through this. */
export function withoutKey(text: string, key: string): string {
  return key.length < SHORTEST_SECRET ? text : text.replaceAll(key, '[key]');
}
