import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { rolloutReward, turnsOf } from '../../src/core/rollout';
import { readStories } from '../../src/logs/read/stories';
import { startBackend } from '../../src/training/backend';
import { configure } from '../../src/training/config/edit';
import { environmentsOf } from '../../src/training/config/schema';
import { presetConfig, TRAINING_PRESETS } from '../../src/training/presets';
import { tokensSpent } from '../../src/policies/llm/budget';
import { limitOptions } from '../../src/policies/llm/limits';
import { DEFAULT_PROMPTS } from '../../src/policies/llm/prompts';
import { playRemote } from '../../src/training/players/llm';
import { playPerson } from '../../src/training/players/person';
import * as plan from '../../src/training/players/llmRun';
import { listModels, testConnection } from '../../src/policies/llm/probe';
import { readRunFile, writeRunFile } from '../../src/training/runFile';
import { failure, INPUT_TOKENS, OUTPUT_TOKENS, startServer } from './scriptedServer';
import { NOTE, solutions, winner } from './winner';
import { trainingSpecs } from '../../src/training/specs';
import { Runner } from '../../src/rollouts/runner';

const KEY = 'sk-test-0123456789abcdef';
const never = new AbortController().signal;
const servers = [];

async function serve(script, options?) {
  servers.push(await startServer(script, options));
  return servers.at(-1);
}
const lake = (changes = {}) =>
  presetConfig('cod-lake', {
    updates: 1,
    'batch.groups': 1,
    'batch.rollouts': 1,
    'sequence.tasks': 1,
    ...changes,
  });
const fresh = (config) => ({ config, history: [], samples: [] });
const connection = (server, more = {}) =>
  ({ provider: 'openai-compatible', baseUrl: server.url, model: 'scripted', key: KEY, ...more }) as never;

function play(run, server, { limits = {}, policy = {}, stop = never, listener = {}, ...job } = {}) {
  const all = limitOptions.parse({ retries: 0, ...limits });
  return playRemote(
    run,
    { policy: connection(server, policy), prompts: DEFAULT_PROMPTS, limits: all, ...job },
    stop,
    listener,
  );
}

beforeAll(() => startBackend('cpu'));
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

describe('playing', () => {
  test('the adaptive threshold comes from a batch that was not cut', async () => {
    const size = { updates: 6, 'batch.groups': 1, 'batch.rollouts': 1 };
    // No estimate moves this far, so the rule cuts every rollout that it is applied to.
    const config = presetConfig('t3-preferences', {
      ...size,
      'truncation.signal': 'adaptive',
      'truncation.threshold': 10,
    });
    const { world, tasks } = (await Runner.load({ config })).plan(trainingSpecs(config, { update: 0 })[0], 0);
    const question = /<interact>.*?<\/interact>/s.exec(world.text.rules(world.start(tasks[0]).observe()))[0];
    const { run } = await play(fresh(config), await serve(() => question));
    expect(run.history.map(({ truncatedShare }) => truncatedShare)).toEqual([1, 1, 1, 1, 1, 0]);
  });

  test.each([...TRAINING_PRESETS.keys()])('%s is won through text', async (preset) => {
    const asked = presetConfig(preset);
    const size = { ...plan.remoteSize(asked), updates: 1, 'batch.rollouts': 1, 'truncation.rule': 'none' };
    const config = configure(plan.withoutCritic(asked), size);
    const server = await serve(await winner(config));
    const { run } = await play(fresh(config), server);
    expect(run.samples.map(({ group }) => group.environment)).toEqual(environmentsOf(config));
    expect(run.history[0].successByPosition).toEqual(Array(config.sequence.tasks).fill(1));
    expect(run.spending).toMatchObject({
      requests: server.chats.length,
      inputTokens: INPUT_TOKENS * server.chats.length,
      outputTokens: OUTPUT_TOKENS * server.chats.length,
    });
    expect(await readRunFile(writeRunFile(run))).toEqual(JSON.parse(JSON.stringify(run)));
  });

  test('the bound on requests counts every step, note and verdict', async () => {
    const config = lake({ updates: 4, 'batch.rollouts': 4, 'sequence.tasks': 4 });
    expect(await plan.mostRequests({ config }, false)).toBe(16 * (32 + 3));
    expect(await plan.mostRequests({ config: lake() }, true)).toBe(16);
  });

  test('only the note passes between tasks, and one that does not parse is lost at −0.1', async () => {
    const config = lake({ 'sequence.tasks': 3 });
    const win = await winner(config);
    let notes = 0;
    const server = await serve((chat) => (chat.messages.length === 1 && notes++ ? 'no tags' : win(chat)));
    const [{ episodes }] = plan.rolloutsOf((await play(fresh(config), server)).run);
    const openings = server.chats.filter(({ messages }) => messages.length === 2);
    expect(openings.map(({ messages }) => messages[0].content.includes(NOTE))).toEqual([false, true, false]);
    expect(episodes[1]).toMatchObject({ note: NOTE, stop: 'success' });
    expect(episodes[3]).toMatchObject({ stop: 'malformed', turns: [{ reward: { format: -0.1 } }] });
  });

  test('the mean advantage is weighted by reported tokens, and a malformed reply scores 0', async () => {
    const config = lake({ 'batch.rollouts': 2 });
    const win = await winner(config);
    const steps = (await solutions(config))[0].replies.length;
    const server = await serve((chat, index) => (index === 0 ? { content: 'Hm.', tokens: 300 } : win(chat)));
    const { run } = await play(fresh(config), server, { limits: { concurrency: 1 } });
    const reward = 1 - (0.1 * steps) / 8;
    expect(plan.rolloutsOf(run).map(rolloutReward)).toEqual([0, reward]);
    expect(run.history[0].meanAdvantage).toBeCloseTo(
      ((reward / 2) * (7 * steps - 300)) / (7 * steps + 300),
      5,
    );
    expect(run.history[0].decisions).toBe(300 + 7 * steps);
  });

  test.each([
    ['a reasoning field', (action) => ({ content: 'Unsure.', reasoning: action })],
    ['think tags', (action) => `<think>${action}</think>Unsure.`],
    ['a tag that the template opened', (action) => `${action}</think>Unsure.`],
    ['a tag left open', (action) => `Unsure.<think>${action}`],
  ])('an action inside %s is not played', async (_, wrap) => {
    const win = await winner(lake());
    const [{ episodes }] = plan.rolloutsOf(
      (await play(fresh(lake()), await serve((chat) => wrap(win(chat))))).run,
    );
    expect(episodes[0]).toMatchObject({
      stop: 'malformed',
      turns: [{ action: 'Unsure.', reasoning: expect.stringContaining('<answer>') }],
    });
  });

  test('a truncation rule cuts a live rollout, which saves its requests', async () => {
    const server = await serve(() => '<search>["zzz"]</search>');
    const changes = {
      updates: 1,
      'batch.groups': 1,
      'batch.rollouts': 1,
      'truncation.rule': 't3',
      'truncation.window': 2,
    };
    const { run } = await play(fresh(presetConfig('spader-search', changes)), server);
    expect(plan.rolloutsOf(run)[0].episodes[0]).toMatchObject({ stop: 'truncated', cut: { turn: 1 } });
    expect(server.chats).toHaveLength(3);
  });
});

describe('a model as the judge', () => {
  const config = presetConfig('t3-puzzles', {
    updates: 1,
    'batch.groups': 1,
    'batch.rollouts': 1,
    'credit.estimator': 'grpo',
  });
  const dataset = readStories('[{ "surface": "The lamp is off.", "bottom": "The fuse blew." }]', 'own.json');
  const asker = ({ messages }) =>
    messages.length < 6 ? '<interact>Was it the fuse?</interact>' : '<answer>The fuse blew.</answer>';

  test('its failure is no verdict, and a resumed rollout does not ask it again', async () => {
    const player = await serve(asker, { key: KEY });
    const verdicts = ['<think>No.</think>Yes.', failure(500, 'Down'), 'No'];
    const arbiter = await serve((_, index) => verdicts[index]);
    const judge = connection(arbiter, { model: 'arbiter', key: '' });
    const { run } = await play({ ...fresh(config), dataset }, player, { judge });
    expect(plan.faultsOf(run)).toEqual([
      { message: expect.stringMatching(/^The judge: The server failed/), rollouts: 1 },
    ]);

    const resumed = (await play(run, player, { judge })).run;
    const [rollout] = plan.rolloutsOf(resumed);
    expect(turnsOf(rollout).map(({ signals }) => signals?.verdict)).toEqual(['Yes', 'No', undefined]);
    expect(rolloutReward(rollout)).toBe(1);
    expect(arbiter.keys).toEqual(['', '', '']);
    expect(resumed.spending.requests).toBe(4 + 3);
    expect(JSON.stringify(player.chats)).not.toContain('blew');
  });
});

describe('what goes out', () => {
  const own = ({ headers }) =>
    Object.keys(headers).filter((name) => /^(x-|anthropic|auth|cookie|http-)/.test(name));

  test.each([
    ...['ollama', 'llama-cpp', 'vllm', 'lm-studio', 'openrouter'].map((name) => [name, 'max_tokens']),
    ['openai', 'max_completion_tokens'],
    ['gemini', 'max_tokens'],
  ])('%s gets a bearer key, %s and no sampling setting', async (provider, field) => {
    const server = await serve(() => 'Hm.', { key: KEY });
    await play(fresh(lake()), server, { policy: { provider } });
    expect(own(server.chats[0])).toEqual(['authorization']);
    expect(server.chats[0].body).toEqual({ model: 'scripted', messages: expect.any(Array), [field]: 2000 });
  });

  test('Anthropic gets its own protocol, and its thinking is kept apart', async () => {
    const win = await winner(lake());
    const server = await serve((chat) => ({ content: win(chat), reasoning: 'Let me see.' }), { key: KEY });
    const { run } = await play(fresh(lake()), server, {
      policy: { provider: 'anthropic', baseUrl: server.anthropicUrl },
    });
    expect(own(server.chats[0]).sort()).toEqual([
      'anthropic-dangerous-direct-browser-access',
      'anthropic-version',
      'x-api-key',
    ]);
    expect(Object.keys(server.chats[0].body).sort()).toEqual(['max_tokens', 'messages', 'model', 'system']);
    expect(plan.rolloutsOf(run)[0].episodes[0]).toMatchObject({ solved: true });
    expect(turnsOf(plan.rolloutsOf(run)[0])[0]).toMatchObject({ reasoning: 'Let me see.', tokens: 7 });
  });

  test('the length field switches once, when a server refuses max_tokens', async () => {
    const refusal = failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const server = await serve(({ body }) => (body.max_tokens ? refusal : 'Hm.'));
    const { run } = await play(fresh(lake({ updates: 2 })), server);
    expect(server.chats.map(({ body }) => 'max_tokens' in body)).toEqual([true, false, false]);
    expect(plan.isFinished(run)).toBe(true);
  });

  test('the connection test and the model list use the key, and missing counts are said to be estimates', async () => {
    const server = await serve(() => ({ content: 'OK then.', tokens: null }), { key: KEY });
    expect(await listModels(connection(server), never)).toEqual(['arbiter', 'scripted']);
    expect(await testConnection(connection(server), limitOptions.parse({}), never)).toMatch(
      /2 tokens.*estimated/,
    );
    await expect(listModels(connection(server, { key: 'wrong' }), never)).rejects.toThrow(
      /refused the API key/,
    );
  });
});

describe('faults', () => {
  test.each([
    ['a 500', failure(500, 'CUDA out of memory'), /server failed.*CUDA out of memory.*log/],
    [
      'an error inside a 200',
      { status: 200, body: { error: { message: 'Upstream died', code: 502 } } },
      /inside HTTP 200.*Upstream died/,
    ],
    [
      'a context overflow',
      failure(400, "This model's maximum context length is 4096 tokens"),
      /does not fit.*longer context/,
    ],
    [
      'a cut reply',
      { content: '<answer>Direction 1</answer>', finish: 'length', tokens: 2000 },
      /cut at the limit of 2000.*Raise/,
    ],
    [
      'a reply cut by a full context',
      { content: 'So', finish: 'length', tokens: 12 },
      /does not fit.*after 12 of/,
    ],
    ['a content filter', { content: '', finish: 'content_filter' }, /content filter/],
    ['a 200 that is no chat reply', { status: 200, body: { choices: [] } }, /not a chat reply/],
    ['silence', { socket: 'hang' }, /No reply came within 1 s/],
  ])(
    '%s leaves one rollout unscored and out of the baseline, until the run resumes',
    async (_, answer, message) => {
      const config = lake({ 'batch.rollouts': 3 });
      const win = await winner(config);
      const server = await serve((chat, index) => (index === 0 ? answer : win(chat)));
      const { run } = await play(fresh(config), server, { limits: { concurrency: 1, timeout: 1 } });
      const [failed, won] = plan.rolloutsOf(run);
      expect(failed).toMatchObject({
        unscored: expect.stringMatching(message),
        episodes: [{ stop: 'service-error' }],
      });
      expect(run.samples[0].credit[1][0].terms.baseline).toBeCloseTo(rolloutReward(won), 6);
      expect(run.history[0].reward).toBe(rolloutReward(won));

      const sent = server.chats.length;
      const resumed = (await play(await readRunFile(writeRunFile(run)), server)).run;
      expect(plan.isFinished(resumed)).toBe(true);
      expect(server.chats.length - sent).toBe(turnsOf(won).length);
      expect(resumed.spending.requests).toBe(server.chats.length);
    },
  );

  test.each([
    ['a wrong key', failure(401, `Incorrect API key provided: ${KEY}`), /refused the API key.*\[key\]/],
    ['no credit', failure(402, 'Insufficient credits'), /out of credit/],
    ['a daily quota', failure(429, 'Quota exceeded: GenerateRequestsPerDay'), /out of credit or quota/],
    ['a rate limit', failure(429, 'Slow down'), /limiting the rate.*fewer requests/],
    ['an unknown model', failure(404, 'model not found'), /does not know the model “scripted”/],
    ['a web page', { status: 200, body: '<html></html>' }, /did not answer in JSON/],
    ['a redirect', { status: 307, body: '', headers: { location: '/elsewhere' } }, /redirects/],
    ['a broken connection', { socket: 'drop' }, /was lost/],
  ])('%s halts the run after one request, and charts no reward', async (_, answer, message) => {
    const server = await serve(() => answer);
    const { run, halt } = await play(fresh(lake({ updates: 3, 'batch.rollouts': 3 })), server, {
      limits: { concurrency: 1 },
    });
    expect(halt).toMatch(message);
    expect(server.chats).toHaveLength(1);
    expect(run.history).toEqual([]);
    expect(writeRunFile(run)).not.toContain(KEY);
  });

  test('a dead server is named', async () => {
    const server = await serve(() => '');
    await server.close();
    expect((await play(fresh(lake()), server)).halt).toMatch(
      /Nothing answers.*ECONNREFUSED.*Start the server/,
    );
  });

  test('a batch with nothing scored ends the run', async () => {
    const server = await serve(() => failure(500, 'Down'));
    expect((await play(fresh(lake({ updates: 5 })), server)).halt).toMatch(/No rollout/);
    expect(server.chats).toHaveLength(1);
  });

  test('a retry waits as long as Retry-After asks, and otherwise backs off', async () => {
    const answers = [failure(503, 'Busy'), failure(429, 'Slow down', { 'retry-after': '1.2' }), 'Hm.'];
    const server = await serve((_, index) => answers[index]);
    const waits = [];
    const listener = { onRetry: (_, seconds) => waits.push(seconds) };
    const { run } = await play(fresh(lake()), server, { limits: { retries: 2 }, listener });
    expect(waits).toEqual([0.5, 1.2]);
    expect(server.chats[2].time - server.chats[1].time).toBeGreaterThanOrEqual(1200);
    expect(plan.isFinished(run)).toBe(true);
  });

  test('a cut reply is scored as malformed on request, and never parsed', async () => {
    const win = await winner(lake());
    const server = await serve((chat) => ({ content: win(chat), finish: 'length', tokens: 2000 }));
    const { run } = await play(fresh(lake()), server, { limits: { scoreCutReplies: true } });
    expect(plan.rolloutsOf(run).map(rolloutReward)).toEqual([0]);
    expect(run.spending.cutReplies).toBe(1);
  });

  test("another model cannot resume a model's run", async () => {
    const server = await serve(() => 'Hm.');
    const { run } = await play(fresh(lake()), server);
    await expect(play(run, server, { policy: { model: 'arbiter' } })).rejects.toThrow(/played by scripted/);
  });
});

describe('spending', () => {
  const config = lake({ updates: 2, 'batch.rollouts': 4, 'sequence.tasks': 2 });

  test('a run resumed at every step of its budget equals an unbroken one, and repeats no request', async () => {
    const [server, unbroken] = [await serve(await winner(config)), await serve(await winner(config))];
    let run = fresh(config);
    for (let maxRequests = 5; !plan.isFinished(run); maxRequests += 5) {
      run = await readRunFile(writeRunFile((await play(run, server, { limits: { maxRequests } })).run));
      expect(server.chats.length).toBeLessThanOrEqual(maxRequests);
      expect(plan.faultsOf(run)).toEqual([]);
    }
    expect(run).toEqual(await readRunFile(writeRunFile((await play(fresh(config), unbroken)).run)));
  });

  test('the token budget holds when every reply is as long as it may be', async () => {
    const win = await winner(config);
    const server = await serve((chat) => ({ content: win(chat), tokens: 2000 }));
    const { run, halt } = await play(fresh(config), server, { limits: { maxTokens: 9000 } });
    expect(halt).toMatch(/token budget of 9000/);
    expect(tokensSpent(plan.spendingOf(run))).toBe(server.chats.length * 2050);
    expect([3, 4]).toContain(server.chats.length);
  });

  test('no more than so many requests are open, and Stop aborts them', async () => {
    const server = await serve(() => ({ socket: 'hang' }));
    const stop = new AbortController();
    const playing = play(fresh(config), server, { limits: { concurrency: 3 }, stop: stop.signal });
    await vi.waitUntil(() => server.open === 3, 20_000);
    stop.abort();
    const { run, halt } = await playing;
    await vi.waitUntil(() => server.open === 0, 20_000);
    expect([server.chats.length, halt]).toEqual([3, expect.stringMatching(/Stopped/)]);
    expect(run.spending.unconfirmedTokens).toBeGreaterThan(3 * 2000);
  });
});

test('a person is scored within a group of the small policy', async () => {
  const config = lake({ 'batch.rollouts': 8 });
  const [{ replies, opening }] = await solutions(config);
  const questions = [];
  const { samples, metrics } = await playPerson(
    { setup: { config }, label: 'You', update: 1 },
    async (question) => replies[questions.push(question) - 1],
  );
  const { group, credit } = samples[0];
  const rewards = group.rollouts.map(rolloutReward);
  expect(questions[0]).toMatchObject({ prompt: opening, choices: { length: 4 } });
  expect(group.rollouts.map(({ label }) => label === 'You')).toEqual([true, ...Array(7).fill(false)]);
  expect(metrics.reward).toBe(1 - (0.1 * replies.length) / 8);
  expect(credit[0][0].terms.baseline).toBeCloseTo(rewards.reduce((a, b) => a + b) / 8, 6);
});
