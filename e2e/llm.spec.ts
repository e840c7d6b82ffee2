import { expectAccessible } from './axe';
import { tsImport } from 'tsx/esm/api';
import { failure, startServer } from '../test/llm/scriptedServer';
import { button, chart, currentRun, downloaded, expect, status, test as labTest } from './lab';
import { alert, choosePlayer, connect, creditRows, modelFields, openAs, playTo, setLimits } from './llm';

const KEY = 'sk-test-0123456789abcdef';
const ONE_BATCH = { updates: 1, 'batch.groups': 1 };

const test = labTest.extend({
  // eslint-disable-next-line no-empty-pattern
  serve: async ({}, use) => {
    const servers = [];
    await use(async (script, options) => servers[servers.push(await startServer(script, options)) - 1]);
    await Promise.all(servers.map((server) => server.close()));
  },
});

// Playwright's own loader cannot import the environments' and the base models' JSON data.
// This one is slow, so the tests stay in one process.
test.describe.configure({ mode: 'default' });
let ENVIRONMENTS, NOTE, presetConfig, solutions, winner;
test.beforeAll(async () => {
  ({ ENVIRONMENTS, NOTE, presetConfig, solutions, winner } = await tsImport('./players.ts', import.meta.url));
});

async function openWithModel(page, server, preset, settings, limits) {
  await openAs(page, 'Remote LLM', preset, settings);
  await connect(modelFields(page), { url: server.url, key: KEY });
  await setLimits(page, { Batches: 1, ...limits });
}

const rolloutsOf = ({ samples }) => samples.flatMap(({ group }) => group.rollouts);

test('a model wins every environment through its text', async ({ page, serve }) => {
  const server = await serve(() => '', { key: KEY });
  const settings = { 'sequence.tasks': 1 };
  await openWithModel(page, server, 'cod-lake', settings, { 'Rollouts per group': 1 });
  // A probe's best play need not win.
  const environments = Object.keys(ENVIRONMENTS).filter(
    (name) => !ENVIRONMENTS[name].isProbe && name !== 'own',
  );
  expect(environments).toHaveLength(11);
  for (const environment of environments) {
    await page.getByLabel('Environment', { exact: true }).selectOption(environment);
    server.script = await winner(presetConfig('cod-lake', { ...ONE_BATCH, ...settings, environment }));
    await playTo(page, 'Finished');
    await expect(creditRows(page), environment).toHaveText([/(0\.9\d|1\.00)$/]);
  }
});

test('turns appear as they arrive, the charts fill, and the key is nowhere', async ({ page, serve }) => {
  const logged = [];
  page.on('console', (message) => logged.push(message.text()));
  page.on('request', (request) => logged.push(request.url()));
  const win = await winner(presetConfig('cod-lake', ONE_BATCH));
  const answers = { 0: `Hm, ${KEY}.`, 18: failure(400, `Bad request from ${KEY}`), 21: { socket: 'hang' } };
  const server = await serve((chat, index) => answers[index] ?? win(chat), { key: KEY });
  await openWithModel(page, server, 'cod-lake', {}, { 'Requests at once': 1 });

  await expect(page.getByText(/weights are not updated: it learns through its note only/)).toBeVisible();
  await expect(page.getByText('At most 140 requests')).toBeVisible();
  await button(page, 'Prompts').click();
  await page.getByLabel('Solving a task').fill('Be brief. {rules}');
  await button(page.getByRole('dialog'), 'Close').click();
  expect(server.keys).toEqual([]);

  await playTo(page, 'Playing');
  await expect.poll(() => server.chats.length).toBe(22);
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText(/Direction|<note>/);
  await expectAccessible(page);
  await button(page, 'Stop').click();
  await expect(status(page)).toHaveText('Stopped');
  await expect.poll(() => server.open).toBe(0);

  await button(page, 'Runs').click();
  const exported = [await downloaded(page, () => button(page, 'Download current run').click())];
  expect(exported[0].toString()).toContain('Bad request from [key]');
  await page.reload();
  await expect(status(page)).toHaveText('Stopped');
  await expect(modelFields(page).getByLabel('API key')).toHaveValue('');
  await expect(modelFields(page).getByLabel('Address')).toHaveValue(server.url);
  expect(server.chats).toHaveLength(22);
  await modelFields(page).getByLabel('API key').fill(KEY);
  await playTo(page, 'Finished');

  const run = await currentRun(page);
  expect(run.history[0].successByPosition).toEqual([0.75, 1, 1, 1]);
  expect(rolloutsOf(run)[1].episodes[1].note).toBe(NOTE);
  expect(server.chats.at(-1).messages[0].content).toMatch(/^Be brief/);
  await expect(page.getByText(`${server.chats.length} requests ·`)).toBeVisible();
  for (const title of ['Reward per task', 'Mean advantage', 'How episodes end']) {
    await button(page, `Export ${title}`).click();
    const csv = await downloaded(page, () => page.getByRole('menuitem', { name: 'CSV' }).last().click());
    expect(csv.toString()).toMatch(/\n.*,\d/);
    exported.push(csv);
  }
  const stored = JSON.stringify([
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => [{ ...sessionStorage }, history.state, location.href]),
  ]);
  expect(stored).toContain('Hm, [key].');
  expect([stored, JSON.stringify(run), ...exported, ...logged].join()).not.toContain(KEY);

  await button(page, 'Open in Inspect').click();
  await page.getByLabel('Credit map A').locator('[data-cell="1 0"]').click();
  await expect(page.locator('.katex').first()).toBeVisible();
  await page.getByRole('link', { name: 'Lab', exact: true }).click();

  // The model's small batches do not stay on as the small policy's.
  await expect(page).toHaveURL(/batch/);
  await choosePlayer(page, 'Small policy');
  await expect(page).toHaveURL(/preset=cod-lake&seed=1$/);
});

test('each fault names its cause and remedy, is never scored, and the run resumes', async ({
  page,
  serve,
}) => {
  const settings = { 'sequence.tasks': 1 };
  const win = await winner(presetConfig('cod-lake', { ...ONE_BATCH, ...settings }));
  const [{ replies }] = await solutions(presetConfig('cod-lake', { ...ONE_BATCH, ...settings }));
  const server = await serve(win, { key: KEY });
  const limits = { 'Rollouts per group': 2, 'Requests at once': 1, Retries: 0, 'Time-out': 2 };
  await openWithModel(page, server, 'cod-lake', settings, { ...limits, 'Request budget': replies.length });
  const fields = modelFields(page);
  const fails = async (message) => {
    await page.getByRole('button', { name: /^(Start|Resume)$/ }).click();
    await expect(alert(page)).toContainText([message]);
    await expect(status(page)).toHaveText('Stopped');
    await expect(creditRows(page)).toHaveText([/0\.9\d$/, /unscored$/]);
  };

  await fails(/request budget of \d+ is spent\. Raise it/);
  expect(server.chats).toHaveLength(replies.length);
  await setLimits(page, { 'Request budget': 100 });

  await fields.getByLabel('API key').fill('sk-wrong-key');
  await fails(/refused the API key.*\[key\].*Check/);
  await fields.getByLabel('API key').fill(KEY);

  const closed = await serve(win, { cors: false });
  await fields.getByLabel('Address').fill(closed.url);
  await fails(/does not let pages from .* \(CORS\)\. Allow/);
  await closed.close();
  await fails(/Nothing answers.*Start the server/);
  await fields.getByLabel('Address').fill(server.url);

  for (const [answer, message] of [
    [failure(429, 'Slow down'), /limiting the rate.*fewer requests/],
    [failure(503, 'Queue full'), /HTTP 503.*Queue full.*log/],
    [
      { status: 200, body: { error: { message: 'Upstream died' } } },
      /error inside HTTP 200.*Upstream died.*resume/,
    ],
    [
      failure(400, 'maximum context length is 512 tokens'),
      /does not fit the model's context.*longer context/,
    ],
    [
      { content: '', reasoning: replies[0], finish: 'length', tokens: 2000 },
      /cut at the limit.*reasoning\. Raise/,
    ],
    [{ socket: 'hang' }, /No reply came within 2 s\. Raise/],
  ]) {
    server.script = () => answer;
    await fails(message);
  }

  await setLimits(page, { Retries: 1, 'Time-out': 60 });
  const sent = server.chats.length;
  server.script = (chat, index) =>
    index === sent ? failure(429, 'Slow down', { 'retry-after': '1' }) : win(chat);
  await playTo(page, 'Finished');
  expect(server.chats[sent + 1].time - server.chats[sent].time).toBeGreaterThanOrEqual(1000);
  expect(server.chats).toHaveLength(sent + 1 + replies.length);
  await expect(alert(page)).toHaveCount(0);
});

test('a hang shows its time, a test can be cancelled, and a closed socket is tried again', async ({
  page,
  serve,
}) => {
  const server = await serve(() => ({ socket: 'hang' }), { key: KEY });
  await openWithModel(
    page,
    server,
    'cod-lake',
    { 'sequence.tasks': 1 },
    { 'Rollouts per group': 1, Retries: 5 },
  );
  const fields = modelFields(page);
  await button(fields, 'Test connection').click();
  await expect(fields.getByRole('timer')).toHaveText(/No reply for \d+ s\. The time-out is 180 s/);
  await button(fields, 'Cancel').click();
  await expect.poll(() => server.open).toBe(0);
  await expect(fields.getByRole('timer')).toHaveCount(0);
  await expect(fields.getByRole('status')).toHaveText('');

  server.script = () => 'OK.';
  await button(fields, 'Test connection').click();
  await expect(fields.getByRole('status')).toContainText('Connected');
  server.script = () => ({ socket: 'drop' });
  await playTo(page, 'Playing');
  await expect(alert(page)).toContainText(/Trying again.*connection to .* was lost/);

  let answer;
  server.script = () => new Promise((resolve) => (answer = resolve));
  await expect(page.getByRole('region', { name: 'The model playing' }).getByRole('timer')).toBeVisible();
  // Cancelling a test leaves the run's request open.
  const answerRun = answer;
  await button(fields, 'Test connection').click();
  await expect.poll(() => server.open).toBe(2);
  await button(fields, 'Cancel').click();
  await expect.poll(() => server.open).toBe(1);
  answerRun({ content: 'Hm.', finish: 'tired' });
  await expect(status(page)).toHaveText('Finished');
  await expect(alert(page)).toHaveText([/unknown finish reason “tired”/]);
});

test("a second model judges the user's own stories, and T3 cuts the rollout", async ({ page, serve }) => {
  const player = await serve(
    ({ messages }) =>
      messages.at(-1).content.includes('No more questions')
        ? '<answer>The fuse blew.</answer>'
        : '<interact>Is it a Tuesday?</interact>',
    { key: KEY },
  );
  const arbiter = await serve(() => 'Unknown.', { key: 'judge-key-0123' });
  await openWithModel(page, player, 't3-puzzles', { 'truncation.rule': 't3' }, { 'Rollouts per group': 1 });
  const load = (text) =>
    page
      .getByRole('region', { name: 'Setup' })
      .locator('input[type=file]')
      .setInputFiles({ name: 'own.json', mimeType: 'application/json', buffer: Buffer.from(text) });
  await load('[{ "surface": "The lamp is off." }]');
  await expect(page.getByText('Story 1 of own.json: "bottom" must be text.')).toBeVisible();
  await load('[{ "surface": "The lamp is off.", "bottom": "The fuse blew." }]');
  await expect(alert(page)).toContainText('only a model can judge it');

  await page.getByLabel('Judge', { exact: true }).selectOption('other-server');
  const fields = page.getByRole('group', { name: 'The model that judges' });
  await connect(fields, {
    provider: 'anthropic',
    url: arbiter.anthropicUrl,
    key: 'judge-key-0123',
    model: '',
  });
  await button(fields, 'List models').click();
  await expect(fields.getByRole('status')).toContainText('2 models');
  await fields.getByLabel('Model', { exact: true }).click();
  await page.getByRole('option', { name: 'arbiter' }).click();
  await button(fields, 'Test connection').click();
  await expect(fields.getByRole('status')).toContainText('Connected');

  await playTo(page, 'Finished');
  const [{ episodes }] = rolloutsOf(await currentRun(page));
  expect(episodes[0]).toMatchObject({ stop: 'truncated', solved: true, cut: { turn: 4 } });
  // Six replies and five verdicts, of 57 tokens each.
  await expect(page.getByText('11 requests · 627 tokens')).toBeVisible();
  expect(arbiter.keys).not.toContain(KEY);
  await page.getByRole('tab', { name: 'Spending' }).click();
  await expect(chart(page, 'Tokens generated per rollout')).toContainText('Cut by rule');
});

test('a person plays by key, click and text, and is scored among the small policy', async ({ page }) => {
  const settings = { 'sequence.tasks': 2 };
  const [first, second] = await solutions(presetConfig('cod-lake', { ...ONE_BATCH, ...settings }));
  await openAs(page, 'You', 'cod-lake', settings);
  await button(page, 'Play').click();
  const transcript = page.getByRole('log', { name: 'Transcript' });
  for (const [turn, reply] of first.replies.entries()) {
    await expect(transcript).toContainText(`Step ${turn + 1} of 8`);
    await page.keyboard.press(/\d/.exec(reply)[0]);
  }
  await page.getByLabel('Your note for the next task').fill(NOTE);
  await button(page, 'Next task').click();
  await expect(page.getByRole('region', { name: 'Rules' })).toContainText(NOTE);
  await expectAccessible(page);
  for (const [turn, reply] of second.replies.entries()) {
    await expect(transcript).toContainText(`Step ${turn + 1} of 8`);
    await button(page, /Direction \d/.exec(reply)[0]).click();
  }
  const reward = 2 - (0.1 * (first.replies.length + second.replies.length)) / 8;
  await expect(page.getByRole('region', { name: 'Your result' })).toContainText(
    `Your reward is ${reward.toFixed(2)}`,
  );
  await expect(creditRows(page)).toHaveCount(8);
  await expect(creditRows(page).first()).toContainText('You');

  await page.getByLabel('Preset').selectOption('t3-circuits');
  const [{ replies }] = await solutions(presetConfig('t3-circuits', ONE_BATCH));
  await button(page, 'Play').click();
  await page.getByLabel('Your reply').fill('A(1, 0, 1)');
  await page.keyboard.press('Enter');
  await expect(transcript).toContainText('Turn 2 of');
  await page.getByLabel('Your reply').fill(/<answer>(.*)<\/answer>/.exec(replies.at(-1))[1]);
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('region', { name: 'Your result' })).toContainText('Your reward is 1.00');
  await button(page, 'Open in Inspect').click();
  await expect(page.getByLabel('Credit map A')).toContainText('You');
});
