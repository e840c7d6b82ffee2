import { button, chart, currentRun, expect, openLab, status, test } from './lab';

const welcome = (page) => page.getByRole('region', { name: 'Welcome' });
const cell = (page, key) => page.locator(`[data-cell="${key}"]`);

test('the first screen says what the lab is for, with an agent playing and its credit in view', async ({
  page,
}) => {
  await page.goto('');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    'Which turn got the credit, and did it deserve it?',
  );
  for (const name of ['Connect the Dots', 'SPADER', 'T3'])
    await expect(welcome(page).getByRole('link', { name })).toHaveAttribute(
      'href',
      /^https:\/\/arxiv.org\/abs\//,
    );
  const board = page.getByRole('region', { name: 'The agent playing' });
  await expect(board).toContainText('Turn 1');
  const charts = ['Reward per task', 'Mean advantage', 'How episodes end'].map((title) => chart(page, title));
  for (const part of [board, ...charts, cell(page, '1 0')])
    await expect(part).toBeInViewport({ ratio: 0.99 });
  await expect(page.locator('main')).not.toContainText(/REC-OneSide|Position|Temperature|Deploy/, {
    useInnerText: true,
  });

  await cell(page, '0 0').click();
  await expect(page.getByRole('status', { name: 'Advantage' })).toHaveText(/\d\.\d{3}/);
  await welcome(page).getByRole('link', { name: 'Take a lesson' }).click();
  await expect(page.getByText('step 1 of 4')).toBeVisible();
  await page.goBack();
  await welcome(page).getByRole('link', { name: 'Open your own log' }).click();
  await expect(page).toHaveTitle(/^Inspect/);
});

test('the credit shown before training is what the first update then gives', async ({ page }) => {
  await openLab(page, 'spader-search');
  const credit = () => page.locator('[data-cell]').evaluateAll((cells) => cells.map(({ title }) => title));
  await expect(page.getByText('by the base policy')).toBeVisible();
  const before = await credit();
  await button(page, 'Step').click();
  await expect(page.getByText('of update 1.')).toBeVisible();
  expect(await credit()).toEqual(before);
  expect(new Set(before.map((title) => title.split(':')[1])).size).toBeGreaterThan(2);
});

test('one press trains the language model, and the welcome stays closed until it is asked for', async ({
  page,
}) => {
  await page.goto('');
  await button(page, 'Train the tiny language model').dblclick();
  await expect(page.getByText(/update [1-9]\d*\/\d+/)).toBeVisible();
  await button(page, 'Pause').click();
  await expect(status(page)).toHaveText('Paused');
  expect((await currentRun(page)).config.policy.kind).toBe('language');

  await button(page, 'Hide the welcome').click();
  await page.reload();
  await expect(status(page)).toHaveText('Paused');
  await expect(welcome(page)).toHaveCount(0);
  await button(page, 'Credit Lab').click();
  await expect(welcome(page)).toBeVisible();
});

test('a link that hides the advanced settings still shows the loss and the seed', async ({ page }) => {
  await openLab(page, 'cod-lake', { hide: 'advanced' });
  for (const label of ['Loss', 'Seed']) await expect(page.getByLabel(label, { exact: true })).toBeVisible();
  await expect(welcome(page)).toHaveCount(0);
});
