import { readFileSync } from 'node:fs';
import { Rng } from '../src/core/rng';
import { startOpenEnv } from '../test/envs/openEnvServer';
import { startServer } from '../test/llm/scriptedServer';
import { expectAccessible } from './axe';
import { button, currentRun, expect, freshPage, openTab, status, test } from './lab';
import { alert, choosePlayer, connect, creditRows, modelFields, playTo, setLimits } from './llm';

async function openDialog(page) {
  await page.goto('#/lab?v=1&preset=own-env');
  await button(page, 'Your environment').click();
  return page.getByRole('dialog');
}

async function openRunFile(page, run) {
  await button(page, 'Runs').click();
  const buffer = Buffer.from(JSON.stringify(run));
  await page.getByLabel('Run file').setInputFiles({ name: 'run.json', mimeType: 'application/json', buffer });
}

test('a model plays the corridor, and is forked through a stop and a reload', async ({ page }) => {
  const rng = new Rng(1);
  const server = await startServer(() => rng.pick(['left', 'right']));
  const dialog = await openDialog(page);
  await dialog.getByLabel('Start from').selectOption({ label: 'Corridor: one turn of seven matters' });
  await button(dialog, 'Check').click();
  await expect(dialog.getByRole('listitem')).toHaveText(Array(5).fill(/: passed\./));
  await expectAccessible(page, 'the dialog', '[role=dialog]');
  await button(dialog, 'Use it').click();
  await connect(modelFields(page), { url: server.url });
  await setLimits(page, { Batches: 1, 'Rollouts per group': 2, 'Request budget': 20 });
  await playTo(page, 'Finished');
  const run = await currentRun(page);
  expect(run.dataset.content.code).toBe(readFileSync('examples/corridor.mjs', 'utf8'));

  const spending = page.getByRole('status', { name: 'Fork spending' });
  await openTab(page, 'True credit');
  await button(page, 'Find the turn that lost').click();
  await expect(alert(page)).toContainText('budget');
  await page.reload();
  await expect(status(page)).toHaveText('Finished');
  await openTab(page, 'True credit');
  await expect(spending).toContainText('20 requests and 1,140 tokens so far');
  await connect(modelFields(page), { url: server.url });
  await setLimits(page, { 'Request budget': 600 });
  await button(page, 'Go on forking').click();
  await expect(spending).toContainText('No doubt is left', { timeout: 150_000 });
  const { seed } = run.samples[0].group.rollouts[0].episodes[0].board;
  await expect(page.getByRole('table', { name: 'Decisive turns' }).locator('tbody tr')).toHaveText(
    Array(2).fill(new RegExp(`Turn ${(seed % 7) + 1} (lost|won) it`)),
  );
  await expect(spending).toContainText(`${server.chats.length - 14} requests and`);
  await server.close();
});

test("a person plays a server's game, and a run file's environment waits for consent", async ({ page }) => {
  const step = (reply) => ({ observation: { text: 'Over.' }, reward: reply === 'yes', done: true });
  const start = () => ({ observation: { text: '<b>Say yes.</b>' }, step });
  const [env, foreign] = await Promise.all([startOpenEnv(start), startOpenEnv(start)]);
  const dialog = await openDialog(page);
  await dialog.getByText('An OpenEnv server', { exact: true }).click();
  await dialog.getByLabel('Server address').fill(env.address);
  await button(dialog, 'Use it').click();
  await expect(dialog).toBeHidden();
  await choosePlayer(page, 'You');
  expect(env.connections).toBe(0);
  for (const [action, reply] of [
    ['Play', 'no'],
    ['Same task again', 'yes'],
  ]) {
    await button(page, action).click();
    await expect(page.getByRole('region', { name: 'Your turn' })).toContainText('<b>Say yes.</b>');
    await page.getByLabel('Your reply').fill(reply);
    await button(page, 'Send').click();
  }
  await expect(creditRows(page)).toHaveText([/You.*1\.00$/, /Try 1.*0\.00$/]);

  const run = await currentRun(page);
  const code = 'export default { turnLimit: 1, start() { throw new Error("It ran."); } };';
  for (const [content, consent, outcome] of [
    [{ address: foreign.address }, 'Allow this address', () => page.getByLabel('Your reply')],
    [{ code }, 'Run this code', () => page.getByText('stopped at line 1: It ran.').first()],
  ]) {
    const connections = foreign.connections;
    await openRunFile(page, { ...run, dataset: { ...run.dataset, content: { ...content, turnLimit: 1 } } });
    await expect(button(page, 'Review the environment')).toBeVisible();
    await expect(page.getByRole('dialog')).toBeHidden();
    await button(page, 'Play again').click();
    await expect(alert(page)).toContainText('agree to it first');
    expect(foreign.connections).toBe(connections);
    await button(page, 'Review the environment').click();
    await button(dialog, consent).click();
    await button(dialog, 'Close').click();
    await button(page, 'Play again').click();
    await expect(outcome()).toBeVisible();
  }
  await Promise.all([env.close(), foreign.close()]);
});

test('the forks and the environment that version 1 kept in the browser are all there', async ({
  browser,
  baseURL,
}) => {
  const frozen = JSON.parse(readFileSync('test/fixtures/v3/browser.json', 'utf8'));
  const origins = [{ ...frozen, origin: new URL(baseURL).origin }];
  const page = await freshPage(browser, { storageState: { cookies: [], origins } });
  await page.goto('#/lab?v=1&preset=own-env');
  await button(page, 'Your environment').click();
  await expect(page.getByRole('dialog')).toContainText('// Mine.');
  await page.keyboard.press('Escape');
  await button(page, 'Runs').click();
  await button(page, 'Open').click();
  await expect(status(page)).toHaveText('Finished');
  await openTab(page, 'True credit');
  await expect(page.getByRole('status', { name: 'Fork spending' })).toContainText('No doubt is left');
  await expect(page.getByRole('table', { name: 'Decisive turns' })).toContainText(/Turn \d (lost|won) it/);
  await expect(button(page, 'Review the environment')).toBeHidden();
  await page.close();
});
