import { button, chart, expect, openLab, test } from './lab';

const cell = (page, key) => page.locator(`[data-cell="${key}"]`);
const source = (page) => page.getByRole('status', { name: 'Source of the runs' });
const progress = (page) => page.getByRole('status', { name: 'Experiment status' });

/** Counts the curves and transcripts that are on screen at the moment when the label turns to "Live". */
async function onceLive(page) {
  const watch = await page.evaluateHandle(() => ({
    count: new Promise((resolve) =>
      new MutationObserver(() => {
        if (document.querySelector('[aria-label="Source of the runs"]')?.textContent === 'Live')
          resolve(document.querySelectorAll('.recharts-line, [aria-label="Transcript"]').length);
      }).observe(document.body, { childList: true, subtree: true }),
    ),
  }));
  return { leftOver: watch.evaluate(({ count }) => count) };
}

test('the first screen shows a language model, and one press trains a method beside its control', async ({
  page,
}) => {
  const workers = [];
  page.on('worker', (worker) => workers.push(worker.url()));
  await page.goto('');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    'Which turn got the credit, and did it deserve it?',
  );
  await expect(source(page)).toContainText('Recorded');
  await expect(page.getByRole('group', { name: 'Transcript' })).toContainText('Turn 1');
  await expect(page.getByText('put there on purpose')).toBeInViewport();
  for (const name of ['T3 beside no cuts', 'SPADER beside GRPO', 'CoD beside per-task credit'])
    await expect(button(page, `Train ${name}`)).toBeInViewport({ ratio: 1 });
  await expect(chart(page, 'Success on the last task during training')).toBeInViewport({ ratio: 0.99 });
  expect(workers).toEqual([]);

  // A link from before there was a first screen, with no page or preset, still opens the small policy's lake.
  await page.goto('#/?v=1&seed=2');
  await expect(page).toHaveURL(/#\/lab\?v=1&preset=cod-lake&seed=2/);
  await button(page, 'Step').click();
  await expect(page.getByText(/update 1\//)).toBeVisible();
  await page.getByRole('link', { name: 'Credit Lab' }).click();

  await page.getByRole('link', { name: 'CoD', exact: true }).click();
  const curves = chart(page, 'Success on the last task during training').locator('.recharts-line');
  await expect(page.getByText('The model that CoD trains')).toBeVisible();
  await expect(curves).toHaveCount(2);
  const { leftOver } = await onceLive(page);
  await button(page, 'Train CoD beside per-task credit').dblclick();
  await expect(source(page)).toHaveText('Live');
  expect(await leftOver).toBe(0);
  await expect(page.getByRole('group', { name: 'Transcript' })).toContainText('Turn 1');
  await button(page, 'Cancel').click();
  await expect(progress(page)).toHaveText('Stopped: 0 of 2 runs');
  await page.getByRole('link', { name: 'Lab', exact: true }).click();
  await expect(page.getByText(/update 1\//)).toBeVisible();
  await page.goBack();
  await page.reload();
  await expect(progress(page)).toHaveText('Stopped: 0 of 2 runs');
  await expect(curves.first()).toBeAttached();
});

test('the Lab opens with an agent playing and its credit in view', async ({ page }) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.goto('#/lab');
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

  await test.step('a link that hides the advanced settings still shows the loss and the seed', async () => {
    await openLab(page, 'cod-lake', { hide: 'advanced' });
    await expect(button(page, 'Advanced settings')).toHaveCount(0);
    for (const label of ['Loss', 'Seed']) await expect(page.getByLabel(label, { exact: true })).toBeVisible();
  });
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
