import { button, chart, expect, test } from './lab';

const experiment = (page) => page.getByRole('status', { name: 'Experiment status' });

async function enter(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.keyboard.press('Enter');
}

test('Compare pairs variants on shared seeds, survives a cancel, and is kept', async ({ page }) => {
  await page.goto('#/compare');
  await button(page, 'Remove the variant').last().click();
  await enter(page, 'Seeds', 3);
  await enter(page, 'Updates', 50);
  await button(page, 'Compare').click();
  await button(page, 'Cancel').click();
  await expect(experiment(page)).toContainText('Stopped');
  await button(page, 'Continue').click();
  await page.getByRole('link', { name: 'Lessons' }).click();
  await page.getByRole('link', { name: 'Compare' }).click();
  await expect(experiment(page)).toHaveText('Finished: 6 of 6 runs', { timeout: 170_000 });
  await expect(chart(page, 'Reward').locator('.recharts-area-area')).toHaveCount(2);

  await page.reload();
  await expect(experiment(page)).toHaveText('Finished: 6 of 6 runs');
  await page.getByLabel('Measure').selectOption('Success at the last position');
  const table = page.getByRole('table', { name: 'Paired differences' });
  await expect(table.getByRole('columnheader')).toHaveText([
    'Variant',
    'Credit',
    'Seeds',
    'Success at the last position',
    'Difference from 1',
    'Verdict',
  ]);
  await expect(table.getByRole('row').last()).toContainText(/Per task.*−0\.\d+ ± .*lower/);
});

const LESSONS = [
  'One reward, many turns',
  'Learning to take notes',
  'Why the mean advantage drifts',
  'The long tail',
  'Belief traps',
  'How wrong is my estimator?',
];

for (const title of LESSONS) {
  test(`the lesson “${title}” can be finished`, async ({ page }) => {
    await page.goto('#/lessons');
    const card = page.getByRole('link', { name: title });
    const steps = Number(/(\d+) steps/.exec(await card.textContent())[1]);
    await card.click();
    for (let step = 1; step <= steps; step++) {
      await expect(page.getByText(`step ${step} of ${steps}`)).toBeVisible();
      await expect(button(page, 'Run')).toBeDisabled();
      await page.getByRole('radio').first().check();
      await enter(page, 'Updates', 4);
      if (await page.getByLabel('Seeds').count()) await enter(page, 'Seeds', 2);
      await button(page, 'Run').click();
      if (title.includes('estimator')) {
        await page.getByLabel('Batches').selectOption('8');
        await button(page, 'Rank the estimators').click();
      }
      const explanation = page.getByRole('region', { name: 'Explanation' });
      await expect(explanation).toContainText(/you predicted.*\d\.\d/, { timeout: 170_000 });
      await expect(explanation).not.toContainText(/NaN|undefined|Infinity/);
      await button(page, step < steps ? 'Next step' : 'Finish the lesson').click();
    }
    await expect(card).toContainText('Finished');
  });
}

test("a lesson's numbers are those of the run on screen", async ({ page }) => {
  await page.goto('#/lessons/notes');
  await page.getByRole('radio').first().check();
  await enter(page, 'Updates', 6);
  await enter(page, 'Seeds', 2);
  await button(page, 'Run').click();
  await expect(experiment(page)).toContainText('Finished');
  const difference = await page.getByRole('row').last().getByRole('cell').nth(3).textContent();
  expect(difference).toMatch(/\d ± \d/);
  await expect(page.getByRole('region', { name: 'Explanation' })).toContainText(
    `the difference is ${difference}`,
  );
});
