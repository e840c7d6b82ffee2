import { button, chooseBackend, currentRun, expect, openLab, status, test } from './lab';

test('cod-lake reaches its target on WebGPU', async ({ page }) => {
  await openLab(page);
  await chooseBackend(page, 'webgpu');
  await expect(button(page, 'Backend: WebGPU')).toBeVisible();
  await button(page, 'Train').click();
  await expect(status(page)).toHaveText('Finished', { timeout: 0 });
  await expect(button(page, 'Backend: WebGPU')).toBeVisible();

  const { before, after } = await currentRun(page);
  console.log('Success by position', { before: before.successByPosition, after: after.successByPosition });
  expect(before.successByPosition[3]).toBeLessThanOrEqual(0.35);
  expect(after.successByPosition[3]).toBeGreaterThanOrEqual(0.9);
  expect(after.successByPosition[0]).toBeGreaterThanOrEqual(0.45);
  expect(after.successByPosition[0]).toBeLessThanOrEqual(0.68);
});
