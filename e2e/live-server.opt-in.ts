/**
 * Drives the page against a real server. It proves the protocol, whatever the model says:
 * LLM_URL=http://127.0.0.1:9931 LLM_PROVIDER=llama-cpp LLM_KEY=… npm run test:llm
 */
import { button, currentRun, expect, test } from './lab';
import { alert, connect, creditRows, modelFields, openAs, playTo, setLimits } from './llm';

const {
  LLM_URL: url,
  LLM_PROVIDER: provider,
  LLM_KEY: key,
  LLM_MODEL: model,
  LLM_CONTEXT: context,
} = process.env;

test.beforeEach(async ({ page }) => {
  if (!url) throw new Error("Set LLM_URL to the server's address.");
  await openAs(page, 'Remote LLM', 'cod-lake', { 'sequence.tasks': 2 });
  const fields = modelFields(page);
  await connect(fields, { provider, url, key, model: model ?? '' });
  if (!model) {
    await button(fields, 'List models').click();
    await expect(fields.getByRole('status')).toContainText('The server has');
    await fields.getByLabel('Model', { exact: true }).click();
    await page.getByRole('listbox').getByRole('option').first().click();
  }
  await setLimits(page, {
    Batches: 1,
    'Rollouts per group': 2,
    'Tokens per reply': 64,
    'Score cut replies': true,
  });
});

test('the connection test passes, and a run is weighted by the reported tokens', async ({ page }) => {
  await button(modelFields(page), 'Test connection').click();
  await expect(modelFields(page).getByRole('status')).toContainText('Connected');
  await playTo(page, 'Finished');
  const { spending, history } = await currentRun(page);
  expect(spending).toMatchObject({ estimatedReplies: 0, outputTokens: history[0].decisions });
  expect(spending.outputTokens).toBeGreaterThan(0);
  console.log(spending);
});

test('a wrong key is named, and the run resumes with the right one', async ({ page }) => {
  test.skip(!key, 'LLM_KEY is not set.');
  await modelFields(page).getByLabel('API key').fill('not-the-right-key');
  await playTo(page, 'Stopped');
  await expect(alert(page)).toContainText('refused the API key');
  console.log(await alert(page).innerText());
  await modelFields(page).getByLabel('API key').fill(key);
  await playTo(page, 'Finished');
});

test('a context overflow is named, and is not scored', async ({ page }) => {
  test.skip(!context, "LLM_CONTEXT, the model's context in tokens, is not set.");
  await button(page, 'Prompts').click();
  await page.getByLabel('Solving a task').fill(`{rules}${' x'.repeat(Number(context))}`);
  await button(page.getByRole('dialog'), 'Close').click();
  await playTo(page, 'Stopped');
  await expect(alert(page)).toContainText("does not fit the model's context");
  console.log(await alert(page).innerText());
  await expect(creditRows(page)).toHaveText([/unscored$/, /unscored$/]);
});
