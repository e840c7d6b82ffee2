import { expectAccessible } from './axe';
import { button, expect, openLab, status, test } from './lab';

const outcome = (page) => page.getByRole('status', { name: 'Measurement' });

async function measure(page) {
  await page.getByRole('button', { name: /^Backend/ }).click();
  await button(page, 'Measure this device').click();
}

test('measuring pauses the run, times both backends and names the faster', async ({ page }) => {
  await openLab(page, 'cod-lake', { updates: '100000', 'batch.groups': '4' });
  await button(page, 'Train').click();
  await expect(page.getByText(/^update [1-9]/)).toBeVisible();
  await measure(page);
  await expect(status(page)).toHaveText('Paused');
  await expect(outcome(page)).toHaveText(/as fast with these settings/);
  await expect(page.getByRole('table', { name: 'Time for one batch' }).getByRole('cell')).toHaveText(
    Array(6).fill(/^[\d.,]+ ms$/),
  );
  await expectAccessible(page);
});

test('a batch that cannot fit is refused instead of measured', async ({ page }) => {
  await page.goto('#/lab?v=1&preset=cod-lake&batch.groups=2048&batch.rollouts=64');
  await measure(page);
  await expect(outcome(page)).toHaveText(/Set batch\.groups to \d+ or less/);
});
