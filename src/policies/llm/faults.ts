/** What can go wrong between the lab and a model, each with its cause and its remedy. */
import { attempt, ServiceError } from '../../core/errors';
import { withoutKey, type Connection } from './connection';
import { finishOf } from './finish';
import { PROVIDERS } from './providers';

/** `retried`: it may pass by itself. `halts`: it would meet every other rollout too. */
export const FAULT_KINDS = {
  key: { retried: false, halts: true },
  cors: { retried: false, halts: true },
  unreachable: { retried: false, halts: true },
  address: { retried: false, halts: true },
  quota: { retried: false, halts: true },
  budget: { retried: false, halts: true },
  stopped: { retried: false, halts: true },
  'rate-limit': { retried: true, halts: true },
  dropped: { retried: true, halts: true },
  server: { retried: true, halts: false },
  interrupted: { retried: true, halts: false },
  timeout: { retried: true, halts: false },
  'length-field': { retried: false, halts: false },
  refused: { retried: false, halts: false },
  filtered: { retried: false, halts: false },
  context: { retried: false, halts: false },
  'cut-reply': { retried: false, halts: false },
};
export type FaultKind = keyof typeof FAULT_KINDS;

export class Fault extends ServiceError {
  constructor(
    readonly kind: FaultKind,
    message: string,
    /** The wait that the server asked for, in milliseconds. */
    readonly wait?: number,
  ) {
    super(message);
  }
}

/** The user's own doing, and no failure of the service. */
export function isInterruption({ kind }: Fault): boolean {
  return kind === 'stopped' || kind === 'budget';
}

/** The server may have worked on the request, and has not said for how many tokens. */
export function mayBeBilled({ kind }: Fault): boolean {
  return ['timeout', 'stopped', 'dropped', 'interrupted', 'filtered'].includes(kind);
}

/** A longer wait halts the run, which can be resumed, instead of leaving it to hang. */
const LONGEST_WAIT = 120_000;
const LONGEST_QUOTE = 300;

const CONTEXT_OVERFLOW =
  /context[ _](length|size|window|limit)|exceed_context|maximum context|prompt is too long|input token count|max_model_len/i;
const BAD_KEY =
  /api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect|valid)[ _](x-)?api[ _-]?key/i;
const NO_QUOTA = /insufficient_quota|credit balance|per[ -]?day/i;
const SPENDING_LIMIT = /(key|budget) limit exceeded|specified (workspace )?API usage limits/i;
const SPENDING_LIMIT_CODE = '"enforced_spend_limit_reached"';
/** OpenRouter's 402 while other requests hold the credit, which comes free as they end. */
const CREDIT_IN_FLIGHT = '"openrouter_in_flight_budget"';
const MODERATION = /moderation|flagged|guardrail/i;
/** OpenAI's reasoning models can report a cut reply as a bad request. */
const OUTPUT_LIMIT = /model output limit was reached/i;

/** From either header, or from the body, where Gemini puts it. */
export function requestedWait(headers: Headers, body: string, now = Date.now()): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const waits = [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - now,
    1000 * parseFloat(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? ''),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** When a rate limit ends. OpenRouter repeats the header in the body, where a page can read it. */
export function waitForReset(headers: Headers, body: string, now = Date.now()): number | undefined {
  const reset = Number(headers.get('x-ratelimit-reset') ?? /"x-ratelimit-reset":\s*"?(\d+)/i.exec(body)?.[1]);
  // OpenRouter gives a time in milliseconds. Others give one in seconds, or the seconds that are left.
  const wait = reset > 1e12 ? reset - now : reset > 1e9 ? 1000 * reset - now : 1000 * reset;
  return wait > 0 ? wait : undefined;
}

export function filtered(reason: string): Fault {
  return new Fault(
    'filtered',
    `The provider's content filter withheld a reply (finish reason “${reason}”). Resume, or choose another model.`,
  );
}

export const emptyReply = (): Fault =>
  new Fault(
    'interrupted',
    'The server sent an empty reply, with no finish reason. Look at its log or status page, then resume.',
  );

/** A reply that something other than the model ended. It may lack its message, so the SDK never sees it. */
function faultInFinish(reason: string): Fault | undefined {
  const finish = finishOf(reason);
  if (finish === 'filtered') return filtered(reason);
  if (finish !== 'interrupted') return undefined;
  return new Fault(
    'interrupted',
    `The server broke a reply off (finish reason “${reason}”). Look at its log or status page, then resume.`,
  );
}

interface ErrorBody {
  error?: string | { message?: unknown; code?: unknown };
  message?: unknown;
  detail?: unknown;
  choices?: { error?: ErrorBody['error']; finish_reason?: string }[];
}

/** The fault in a response, if there is one. A 200 can hold one too. */
export function faultIn(
  { status, headers }: Pick<Response, 'status' | 'headers'>,
  body: string,
  { provider, baseUrl, model, key }: Connection,
): Fault | undefined {
  // Gemini wraps its errors in a list.
  const parsed: ErrorBody | undefined = attempt(() => [JSON.parse(body)].flat()[0] ?? undefined);
  const choice = parsed?.choices?.[0];
  const error = parsed?.error ?? choice?.error;
  const ok = status >= 200 && status < 300;
  if (ok && parsed && !error)
    return faultInFinish(withoutKey(String(choice?.finish_reason ?? ''), key).slice(0, LONGEST_QUOTE));

  const details = typeof error === 'object' ? error : { message: error };
  const words = details?.message ?? parsed?.message ?? parsed?.detail;
  const quote = typeof words === 'string' ? `: “${withoutKey(words, key).slice(0, LONGEST_QUOTE)}”` : '';
  const said = `(${ok ? 'an error inside ' : ''}HTTP ${status}${quote})`;
  // In a 200, the rest of the body is the model's text, which may speak of anything.
  const evidence = ok ? JSON.stringify(error ?? '') : body;
  const stated = ok && Number(details?.code) >= 400 ? Number(details?.code) : status;
  const code = stated === 402 && evidence.includes(CREDIT_IN_FLIGHT) ? 429 : stated;
  const wait =
    requestedWait(headers, evidence) ?? (code === 429 ? waitForReset(headers, evidence) : undefined);

  if (ok && !parsed)
    return new Fault('address', `${baseUrl} did not answer in JSON. Check the address: most end in /v1.`);
  // A page sees a redirect as status 0.
  if (code < 400 && !ok)
    return new Fault('address', `${baseUrl} redirects, and a key is never sent on. Give the final address.`);
  if (code < 500 && (SPENDING_LIMIT.test(quote) || evidence.includes(SPENDING_LIMIT_CODE)))
    return new Fault(
      'quota',
      `The key or its account has reached its spending limit ${said}. Raise that, then resume.`,
    );
  // OpenRouter refuses a bad key with 401 only.
  if (code === 403 && (provider === 'openrouter' || MODERATION.test(quote)))
    return new Fault(
      'refused',
      `The provider's moderation or rules blocked a request ${said}. Change the prompts, or choose another model.`,
    );
  if (code === 400 && OUTPUT_LIMIT.test(quote)) return new Fault('cut-reply', `A reply was cut ${said}.`);
  if (code === 401 || (code === 400 && BAD_KEY.test(evidence)) || code === 403) {
    const remedy = key ? 'Check that it is the right one for this server and model.' : 'Give one.';
    return new Fault('key', `The server ${key ? 'refused the' : 'wants an'} API key ${said}. ${remedy}`);
  }
  if (code === 402 || (code < 500 && NO_QUOTA.test(evidence)))
    return new Fault('quota', `The account is out of credit or quota ${said}. Top it up, or resume later.`);
  if (code === 404 || code === 405) {
    const missing = model ? `the model “${model}” or the address` : 'the address';
    return new Fault(
      'address',
      `The server does not know ${missing} ${baseUrl} ${said}. Check the spelling.`,
    );
  }
  if (wait !== undefined && wait > LONGEST_WAIT)
    return new Fault(
      'quota',
      `The server asks for a wait of ${Math.ceil(wait / 60_000)} minutes ${said}. Resume then.`,
    );
  if (code === 429)
    return new Fault(
      'rate-limit',
      `The server is limiting the rate ${said}. Send fewer requests at once, or resume later.`,
      wait,
    );
  if (code === 413 || CONTEXT_OVERFLOW.test(evidence)) return contextOverflow(provider, said);
  if (code === 400 && /max_completion_tokens/.test(evidence) && /unsupported|not supported/i.test(evidence))
    return new Fault(
      'length-field',
      `The server refused the reply's token limit ${said}. Choose another model.`,
    );
  if (code >= 500 || code === 408 || code === 409 || code < 300)
    return new Fault(
      'server',
      `The server failed ${said}. Look at its log or status page, then resume.`,
      wait,
    );
  return new Fault('refused', `The server refused the request ${said}. Check the model's name and settings.`);
}

export function contextOverflow(provider: Connection['provider'], evidence: string): Fault {
  return new Fault(
    'context',
    `The dialogue does not fit the model's context ${evidence}. ${PROVIDERS[provider].contextRemedy}, or shorten the prompts.`,
  );
}
