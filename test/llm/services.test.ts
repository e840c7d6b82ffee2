/** The ways in which particular services depart from the plain protocol. */
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { liftFetchTimeouts } from '../../src/cli/patience';
import { testConnection } from '../../src/policies/llm/probe';
import { Client } from '../../src/policies/llm/client';
import { waitForReset } from '../../src/policies/llm/faults';
import { Gateway } from '../../src/policies/llm/gateway';
import { limitOptions } from '../../src/policies/llm/limits';
import { DEFAULT_PROMPTS } from '../../src/policies/llm/prompts';
import { TextPlayer } from '../../src/policies/llm/textPlayer';
import { failure, startServer } from './scriptedServer';

const never = new AbortController().signal;
const HELLO = [{ role: 'user', content: 'Hello.' }];

async function service(script, { provider = 'openai-compatible', limits = {}, temperature, cors } = {}) {
  const server = await startServer(script, { cors });
  onTestFinished(() => server.close());
  const baseUrl = provider === 'anthropic' ? server.anthropicUrl : server.url;
  const connection = { provider, baseUrl, model: 'scripted', key: 'sk-test-0123456789' };
  const heard = { waits: [], warnings: [], waiting: [] };
  const gateway = new Gateway({
    limits: limitOptions.parse({ retries: 0, ...limits }),
    signal: new AbortController().signal,
    onRetry: (_, seconds) => heard.waits.push(seconds),
    onWarning: (warning) => heard.warnings.push(warning),
    onWaiting: (since) => heard.waiting.push(since),
  });
  const client = new Client(connection);
  const ask = (dialogue = HELLO) => gateway.ask({ client, role: 'policy', temperature }, dialogue);
  return { server, connection, gateway, ask, ...heard };
}

afterEach(() => vi.unstubAllGlobals());

test('an empty reply with no finish reason is asked for again, and never scored', async () => {
  const empty = { content: '', finish: null, tokens: 0 };
  const { ask } = await service((_, index) => (index === 1 ? { ...empty, finish: 'stop' } : empty), {
    limits: { retries: 1 },
  });
  expect((await ask()).text).toBe('');
  await expect(ask()).rejects.toThrow('empty reply');
});

test("OpenRouter's 402 for credit in flight is waited out", async () => {
  const error = {
    code: 402,
    message: 'Not enough credit',
    metadata: { limit_source: 'openrouter_in_flight_budget' },
  };
  const busy = { status: 402, body: { error }, headers: { 'retry-after': '0.05' } };
  const { ask, waits } = await service((_, index) => (index === 0 ? busy : 'Hm.'), {
    provider: 'openrouter',
    limits: { retries: 1 },
  });
  expect([(await ask()).text, waits]).toEqual(['Hm.', [0.05]]);
});

test.each([
  ['openrouter', 403, { message: 'Budget limit exceeded (monthly limit).' }],
  ['anthropic', 400, { message: 'You have reached your specified API usage limits.' }],
  ['anthropic', 429, { message: 'Limit.', details: { error_code: 'enforced_spend_limit_reached' } }],
])("%s's %i is a spending limit, which halts without a retry", async (provider, status, error) => {
  const { ask, gateway, server } = await service(() => ({ status, body: { error } }), {
    provider,
    limits: { retries: 1 },
  });
  await expect(ask()).rejects.toThrow('spending limit');
  expect([gateway.halt.kind, server.chats.length]).toEqual(['quota', 1]);
});

test('where no llama.cpp answers, the message names both of its ports', async () => {
  const { ask, server } = await service(() => '', { provider: 'llama-cpp' });
  await server.close();
  await expect(ask()).rejects.toThrow(/Nothing answers.*9931.*8080/);
});

test.each(['abort', 'insufficient_system_resource', 'error'])(
  'a reply that ends in %s is asked for again',
  async (finish) => {
    const { ask, gateway } = await service(
      (_, index) => (index === 1 ? 'Whole.' : { content: 'Ha', finish }),
      { limits: { retries: 1 } },
    );
    expect((await ask()).text).toBe('Whole.');
    await expect(ask()).rejects.toThrow(`broke a reply off (finish reason “${finish}”)`);
    expect(gateway.halt).toBeUndefined();
    expect(gateway.spending.unconfirmedTokens).toBeGreaterThan(3 * 2000);
  },
);

test.each([
  { finish_reason: 'content_filter: PROHIBITED_CONTENT', index: 0 },
  { finish_reason: 'content_filter: RECITATION', message: { role: 'assistant' } },
  { finish_reason: 'SAFETY', message: { role: 'assistant', content: 'Ha' } },
  { finish_reason: 'stop', message: { role: 'assistant', content: null, refusal: 'No.' } },
])('the choice %j is no reply of the model', async (choice) => {
  const { ask, gateway } = await service(() => ({ status: 200, body: { choices: [choice] } }));
  await expect(ask()).rejects.toThrow('content filter withheld a reply');
  expect(gateway.halt).toBeUndefined();
});

test.each([
  ['stop', 0],
  ['eos', 0],
  [null, 0],
  ['tired', 1],
])('replies that end in %s are scored, with %i warnings', async (finish, count) => {
  const { ask, warnings } = await service(() => ({ content: 'Hm.', finish }));
  expect([(await ask()).text, (await ask()).text]).toEqual(['Hm.', 'Hm.']);
  expect(warnings).toEqual(Array(count).fill(expect.stringContaining('unknown finish reason “tired”')));
});

test("OpenAI's 400 for the output limit is a cut reply, and passes the connection test", async () => {
  const script = () =>
    failure(
      400,
      'Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.',
    );
  const { ask, gateway, connection } = await service(script, { provider: 'openai' });
  await expect(ask()).rejects.toThrow('cut at the limit of 2000 tokens');
  expect(gateway.spending).toMatchObject({ cutReplies: 1, outputTokens: 2000 });
  expect(await testConnection(connection, limitOptions.parse({}), never)).toMatch(/^Connected.*reasoning/);
  const scoring = await service(script, { limits: { scoreCutReplies: true } });
  expect(await scoring.ask()).toMatchObject({ text: '', tokens: 2000 });
});

test.each([
  [
    'openrouter',
    'The model requires moderation. Your input was flagged for "violence"',
    /moderation or rules/,
    false,
  ],
  ['openai-compatible', 'Your input was flagged for "violence"', /moderation or rules/, false],
  ['openrouter', 'Key limit exceeded (total limit)', /spending limit/, true],
  ['gemini', 'Permission denied', /refused the API key/, true],
])('a 403 from %s: %s', async (provider, words, message, halts) => {
  const { ask, gateway } = await service(() => failure(403, words), { provider });
  await expect(ask()).rejects.toThrow(message);
  expect(gateway.halt !== undefined).toBe(halts);
});

test.each([
  [{ 'x-ratelimit-reset': '1800000030000' }, '', 30_000],
  [{ 'x-ratelimit-reset': '1800000030' }, '', 30_000],
  [{ 'x-ratelimit-reset': '30' }, '', 30_000],
  [{}, '{"metadata":{"headers":{"X-RateLimit-Reset":"1800000030000"}}}', 30_000],
  [{ 'x-ratelimit-reset': '1799999999000' }, '', undefined],
  [{}, '', undefined],
])('the limit in %j %s ends in %s ms', (headers, body, wait) => {
  expect(waitForReset(new Headers(headers), body, 1_800_000_000_000)).toBe(wait);
});

test("OpenRouter's reset time is waited for, but only after a 429", async () => {
  let reset;
  const { ask, server, waits } = await service(
    (_, index) => {
      if (index === 0) return failure(500, 'Down', { 'x-ratelimit-reset': `${Date.now() + 3_600_000}` });
      if (index > 1) return 'Hm.';
      return failure(429, 'Rate limit exceeded', { 'x-ratelimit-reset': `${(reset = Date.now() + 1500)}` });
    },
    { provider: 'openrouter', limits: { retries: 2 } },
  );
  await ask();
  expect(waits[0]).toBe(0.5);
  expect(server.chats[2].time).toBeGreaterThanOrEqual(reset);
});

test('a temperature that the SDK clamps is reported, once', async () => {
  const { ask, server, warnings } = await service(() => 'Hm.', { provider: 'anthropic', temperature: 1.5 });
  await ask();
  await ask();
  expect(server.chats[0].body.temperature).toBe(1);
  expect(warnings).toEqual([expect.stringMatching(/temperature.*1\.5.*clamped to 1/)]);
});

/** Counts as Ollama does: the system prompt stays, and the oldest other messages go until the rest fits. */
const ollamaWith =
  (context) =>
  ({ messages }) => {
    const [system, ...rest] = messages.map(({ content }) => 4 + Math.ceil(content.length / 4));
    const total = () => rest.reduce((a, b) => a + b, system);
    while (total() > context && rest.length > 1) rest.shift();
    const choices = [{ message: { role: 'assistant', content: 'Go on.' }, finish_reason: 'stop' }];
    return { status: 200, body: { choices, usage: { prompt_tokens: total(), completion_tokens: 3 } } };
  };

// The rules take 6 tokens, each observation 154 and each reply 6, so turn n sends 160 n.
test.each([
  [1000, 6],
  [4096, 12],
])('with a context of %i tokens, Ollama reads %i of 12 turns whole', async (context, whole) => {
  const { ask, gateway } = await service(ollamaWith(context), { provider: 'ollama' });
  const player = new TextPlayer({ text: { rules: () => 'Walk on.', parse: String } }, DEFAULT_PROMPTS, ask);
  player.begin({}, [], 0);
  let turns = 0;
  const fault = await (async () => {
    for (; turns < 12; turns++) await player.act({}, 'thing '.repeat(100), {});
  })().catch(({ message }) => message);
  expect(turns).toBe(whole);
  expect(fault).toEqual(
    whole < 12 ? expect.stringMatching(/dropped some.*OLLAMA_CONTEXT_LENGTH/) : undefined,
  );
  expect(gateway.spending.outputTokens).toBe(3 * gateway.spending.requests);
});

test('a dialogue that is too long from its first request is noticed too', async () => {
  const { ask } = await service(ollamaWith(500), { provider: 'ollama' });
  const long = { role: 'user', content: 'thing '.repeat(200) };
  const dialogue = [
    { role: 'system', content: 'Walk on.' },
    long,
    { ...long, role: 'assistant' },
    { ...long },
  ];
  await expect(ask(dialogue)).rejects.toThrow('read 310 tokens of at least 602');
});

test.each([
  [true, /was lost/, 1],
  [false, /\(CORS\)/, 0],
])(
  'in a page, where CORS is allowed is %s, a failed request is told apart',
  async (cors, message, retries) => {
    const { ask, waits } = await service(() => ({ socket: 'drop' }), { cors, limits: { retries: 1 } });
    const nodeFetch = fetch;
    // A browser gives no cause, and hides a response that lacks CORS headers.
    vi.stubGlobal('fetch', async (url, { mode, ...init }) => {
      const response = await nodeFetch(url, init).catch(() => undefined);
      if (response && (mode === 'no-cors' || response.headers.has('access-control-allow-origin')))
        return response;
      throw new TypeError('Failed to fetch');
    });
    await expect(ask()).rejects.toThrow(message);
    expect(waits).toHaveLength(retries);
  },
);

test('the wait that is reported is that of the oldest unanswered request', async () => {
  const answers = [];
  const { ask, waiting } = await service(() => new Promise((answer) => answers.push(answer)));
  const first = ask();
  await vi.waitUntil(() => answers.length === 1, 20_000);
  await sleep(5);
  const second = ask();
  await vi.waitUntil(() => answers.length === 2, 20_000);
  answers[0]('One.');
  await first;
  answers[1]('Two.');
  await second;
  expect(waiting).toEqual([expect.any(Number), expect.any(Number), undefined]);
  expect(waiting[1]).toBeGreaterThan(waiting[0]);
});

test("the command line lifts fetch's own time-out, which stands in here at 0.1 s for 300", async () => {
  await fetch('data:,');
  const key = [2, 1]
    .map((number) => Symbol.for(`undici.globalDispatcher.${number}`))
    .find((one) => one in globalThis);
  const usual = globalThis[key];
  onTestFinished(() => void (globalThis[key] = usual));
  globalThis[key] = new usual.constructor({ headersTimeout: 100 });
  const script = () => sleep(2500, 'Late.');
  await expect((await service(script)).ask()).rejects.toThrow('HEADERS_TIMEOUT');
  await liftFetchTimeouts();
  expect((await (await service(script)).ask()).text).toBe('Late.');
});
