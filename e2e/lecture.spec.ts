import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { button, chart, downloaded, expect, test } from './lab';

const { steps } = parse(readFileSync('src/ui/pages/lessons/course/three-papers.yaml', 'utf8'));

test('the lecture can be given on its recordings, with no training', async ({ page }) => {
  const workers = [];
  page.on('worker', (worker) => workers.push(worker.url()));
  await page.goto('#/lessons/three-papers');
  for (const [index, { title, before, view, dial, charts }] of steps.entries()) {
    await expect(page.getByRole('heading', { name: title })).toBeVisible();
    if (before) await expect(page.getByRole('group', { name: 'Transcript' })).toContainText('Turn 1');
    await page.getByRole('radio').first().check();
    await button(page, 'Show the recorded run').click();
    await expect(page.getByRole('status', { name: 'Source of the runs' })).toContainText('Recorded');
    const explanation = page.getByRole('region', { name: 'Explanation' });
    await expect(explanation).toContainText('The answer is');
    await expect(explanation).not.toContainText(/NaN|undefined|not measurable|\{\{/);
    // In the steps that train a method on the model with the weakness, the first option is the method.
    if (charts) await expect(explanation).toContainText('As you predicted');
    if (view === 'credit-of-each')
      await expect(page.getByRole('status', { name: 'Advantage' })).toHaveCount(2);
    if (dial)
      await expect(
        page
          .getByRole('figure', { name: /^When does/ })
          .locator('svg path.recharts-line-curve')
          .first(),
      ).toBeAttached();
    if (index + 1 < steps.length) await button(page, 'Next step').click();
  }
  expect(workers).toEqual([]);

  await page.reload();
  await button(chart(page, 'When does CoD help?'), 'Export When does CoD help?').click();
  const csv = await downloaded(page, () => page.getByRole('menuitem', { name: 'CSV' }).click());
  expect(String(csv)).toMatch(/CoD minus “Per task”,95% blank,0\.\d+,0\.\d+,0\.\d+/);
  await page.getByRole('link', { name: '40% blank' }).click();
  await expect(page.getByLabel('Share of its note')).toHaveValue('1');
  await expect(page.getByText('less of the weakness')).toBeVisible();
});
