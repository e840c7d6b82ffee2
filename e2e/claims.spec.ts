import { expectAccessible } from './axe';
import { expect, test } from './lab';

test('a claim is run again in the page, across a stop and a reload, to the recorded figures', async ({
  page,
}) => {
  await page.goto('#/claims');
  await expect(
    page
      .getByRole('region', { name: /keep notes/ })
      .getByRole('rowheader')
      .first(),
  ).toContainText('Tiny language model');
  await page.getByRole('tab', { name: 'T3' }).click();
  const trial = page
    .getByRole('region', { name: /^The saving comes from/ })
    .getByRole('rowgroup')
    .filter({ hasText: 'Numbers' });
  const report = trial.getByRole('status');
  await trial.getByRole('button', { name: /^Run again/ }).dblclick();
  await expect(report).toContainText(/[1-4] of 5 seeds/, { timeout: 60_000 });
  await trial.getByRole('button', { name: /^Stop/ }).click();
  await page.reload();
  await expect(report).toContainText(/[1-4] of 5 seeds/);
  await expectAccessible(page);

  await trial.getByRole('button', { name: /^Continue/ }).click();
  const [method, control] = await trial.locator('[title^="By seed"]').allTextContents();
  await expect(report).toContainText(`On this device: ${method} against ${control}.`, { timeout: 120_000 });
  await page.goBack();
  await expect(page.getByRole('tab', { name: 'CoD' })).toHaveAttribute('aria-selected', 'true');
});
