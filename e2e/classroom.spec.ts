import { button, chart, enter, expect, test } from './lab';

// Two learners share the runs.
test.use({ cores: 2 });

const experiment = (page) => page.getByRole('status', { name: 'Experiment status' });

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
  await page.getByLabel('Measure').selectOption('Success on the last task');
  const table = page.getByRole('table', { name: 'Paired differences' });
  await expect(table.getByRole('columnheader')).toHaveText([
    'Variant',
    'Credit',
    'Seeds',
    'Success on the last task',
    'Difference from 1',
    'Verdict',
  ]);
  await expect(table.getByRole('row').last()).toContainText(/Per task.*−0\.\d+ ± .*lower/);
});
