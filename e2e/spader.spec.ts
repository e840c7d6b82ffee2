import { expectAccessible } from './axe';
import { BRIEF, button, chart, currentRun, expect, openLab, status, test, trainToEnd } from './lab';

const openTab = (page, name) => page.getByRole('tab', { name }).click();
const fileOf = (name, ...records) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(records.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join('\n')),
});

async function choose(page, label, file) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, label).click()]);
  await chooser.setFiles(file);
}

test('the preset learns to find more answers, and shows what each search earned', async ({ page }) => {
  await openLab(page, 'spader-search', { 'evaluation.rollouts': 200 });
  await page.getByText('Where it departs from the paper').click();
  await expect(page.getByText(/where the paper has 0\.9/)).toBeVisible();
  await trainToEnd(page);
  const { before, after, samples } = await currentRun(page);
  expect(after.recall - before.recall).toBeGreaterThan(0.15);
  expect(after.f1).toBeGreaterThan(Math.max(before.f1, after.metrics.retrievedF1));

  const board = page.getByRole('group', { name: 'Board' });
  const { board: question, turns } = samples.at(-1).group.rollouts[0].episodes[0];
  await expect(board).toContainText(question.text);
  await expect(board.locator('[data-state=hidden]')).toHaveCount(question.answers.length);
  const earning = turns.findIndex(({ reward }) => reward.discovery > 0);
  for (let turn = 0; turn <= earning; turn++) await button(page, 'Next turn').click();
  const { board: search, reward, signals } = turns[earning];
  await expect(board.getByRole('list', { name: 'Queries' }).getByRole('listitem')).toHaveText(search.queries);
  await expect(board.getByRole('list', { name: 'Passages' })).toContainText(search.results[0].text);
  await expect(board.locator('[data-state=fresh]')).toHaveCount(signals.found.length);
  await expect(board).toContainText(`Base +${(signals.found.length / question.answers.length).toFixed(3)}`);
  await expect(board).toContainText(new RegExp(`Novelty \\+?${reward.novelty.toFixed(3)}`));

  await openTab(page, 'Search');
  await expect(chart(page, 'Reward by part').locator('.recharts-bar')).toHaveCount(5);
  for (const [title, lines] of Object.entries({
    'Distinct answers retrieved': 2,
    'Queries per valid answer': 1,
    'Precision, recall and F1': 4,
    'Head and tail recall': 3,
  })) {
    await expect(chart(page, title).locator('.recharts-line-curve[d]')).toHaveCount(lines);
  }
  await expectAccessible(page);
});

test('a question file asks for its corpus, reports a bad line, and trains', async ({ page }) => {
  await openLab(page, 'spader-search', { updates: '2', ...BRIEF });
  await openTab(page, 'Questions');
  await choose(page, 'Load questions', fileOf('empty.jsonl', ' '));
  await expect(page.getByText('Cannot read empty.jsonl. It is empty.')).toBeVisible();

  const mars = { query: 'Which <b>moons</b> orbit Mars?', docs: ['Phobos', 'Deimos'] };
  const jupiter = { query: 'Which moons orbit Jupiter?', docs: ['Io'] };
  await choose(page, 'Load questions', fileOf('moons.jsonl', mars, '{"query": ', jupiter));
  await expect(page.getByText('There are no passages to search in moons.jsonl.')).toBeVisible();
  const moons = Object.entries({ Phobos: 'Mars', Deimos: 'Mars', Io: 'Jupiter' });
  const passages = moons.map(([title, planet]) => ({ title, text: `A moon of ${planet}.` }));
  await choose(page, 'Add a corpus file', fileOf('corpus.jsonl', ...passages));
  await expect(page.getByText('Loaded moons.jsonl and corpus.jsonl.')).toBeVisible();

  await openTab(page, 'Questions');
  const source = page.getByRole('status', { name: 'Loaded questions' });
  await expect(source).toContainText('2 questions (1 held out) and 3 passages');
  await expect(page.getByText('Skipped line 2 of moons.jsonl: it is not valid JSON.')).toBeVisible();
  await expectAccessible(page);
  await trainToEnd(page);
  await expect(page.getByRole('group', { name: 'Board' })).toContainText(mars.query);
  expect((await currentRun(page)).after.metrics).toMatchObject({ goldCount: 1, retrievedRecall: 1 });

  await button(page, 'Back to WordNet').click();
  await expect(status(page)).toHaveText('Ready');
  await openTab(page, 'Questions');
  const notice = await page.request.get(
    await page.getByRole('link', { name: 'licence' }).getAttribute('href'),
  );
  expect(await notice.text()).toContain('Copyright 2011 by Princeton University');
});

test('the island board shows which search found each answer', async ({ page }) => {
  await openLab(page, 'lm-spader-search', { updates: '1', ...BRIEF });
  await expect(page.getByText(/put there on purpose/).first()).toBeVisible();
  await trainToEnd(page);
  const { board: question, turns } = (await currentRun(page)).samples.at(-1).group.rollouts[0].episodes[0];
  for (let turn = 0; turn < turns.length; turn++) await button(page, 'Next turn').click();

  const board = page.getByRole('group', { name: 'Board' });
  const chips = board.getByRole('list', { name: /^(Head|Tail) answers/ }).locator('[data-state]');
  await expect(chips).toHaveText(
    question.answers.map((name) => {
      const search = 1 + turns.findIndex(({ signals }) => signals?.found?.includes(name));
      return new RegExp(search ? `^${search} ${name}:` : `^${name}:`);
    }),
  );
  await expect(board.getByRole('list', { name: /^Searches/ }).getByRole('listitem')).toHaveCount(
    turns.length - 1,
  );
  await expectAccessible(page);
  await openTab(page, 'Search');
  await expect(chart(page, 'Reward by part').locator('.recharts-bar')).toHaveCount(5);
});
