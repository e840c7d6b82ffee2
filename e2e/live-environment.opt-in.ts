/** The page plays and forks a real OpenEnv server's game with llama.cpp. `scripts/writers/run games` starts both. */
import { button, currentRun, expect, openTab, test } from './lab';
import { connect, modelFields, playTo, setLimits } from './llm';

const { LLM_URL: url, ENV_URL: address } = process.env;

test('a real model plays a real game in the page, and is forked', async ({ page }) => {
  if (!url || !address) throw new Error('Set LLM_URL and ENV_URL.');
  await page.goto('#/lab?v=1&preset=own-env');
  await button(page, 'Your environment').click();
  await page.getByText('An OpenEnv server', { exact: true }).click();
  await page.getByLabel('Server address').fill(address);
  await page.getByLabel('Turn limit').fill('3');
  await button(page, 'Use it').click();
  await connect(modelFields(page), { provider: 'llama-cpp', url, model: 'small' });
  await setLimits(page, {
    Batches: 1,
    'Rollouts per group': 2,
    'Tokens per reply': 12,
    'Request budget': 8,
  });
  await playTo(page, 'Finished');
  const { rollouts } = (await currentRun(page)).samples[0].group;
  expect(rollouts.map(({ unscored }) => unscored)).toEqual([undefined, undefined]);

  await openTab(page, 'True credit');
  await button(page, 'Find the turn that lost').click();
  await expect(page.getByRole('status', { name: 'Fork spending' })).toContainText(
    /^8 requests and \S+ tokens so far/,
    {
      timeout: 600_000,
    },
  );
  await expect(page.getByRole('table', { name: 'Decisive turns' }).locator('tbody tr')).toHaveCount(2);
});
