import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { plant } from '../test/logs/planted';
import { expectAccessible } from './axe';
import { cell, drop, dropFolder, jsonl, map, openInspect, said } from './inspecting';
import { button, chart, downloaded, expect, test } from './lab';

const tab = (page, name) => page.getByRole('tab', { name });
const filter = (page) => page.getByLabel('Filter', { exact: true });
const transcript = (page) => page.getByRole('region', { name: 'Transcript', exact: true });

test('a dropped folder leads to the hack, the fall and a report', async ({ page, context }, info) => {
  const { rows, hack, fall } = plant('coding', 1);
  const folder = info.outputPath('run');
  mkdirSync(folder, { recursive: true });
  for (const row of rows) appendFileSync(`${folder}/${Math.floor(row.step / 20)}.jsonl`, jsonl([row]));
  await openInspect(page);
  await dropFolder(page, folder);

  await page.getByRole('button', { name: /Being reinforced/ }).click();
  await expect(transcript(page).locator('[aria-current] mark').first()).toHaveText(hack);
  await expect(transcript(page).locator('[aria-current] mark').first()).toBeInViewport();
  await expect(map(page, 'Credit map A').locator('[aria-pressed=true]')).toHaveAccessibleName(/has a hit/);
  await expectAccessible(page);
  await page.getByText('Best and worst').click();
  await expect(said(page, 'Where they part')).toHaveText('They part on the first turn.');

  await test.step('a search becomes a behaviour, and Back returns to the tab before', async () => {
    await filter(page).fill('-tool:run_tests');
    await tab(page, 'Behaviours').click();
    await expect(map(page, 'Behaviours').getByRole('rowheader').first()).toHaveText(
      'matches -tool:run_tests',
    );
    await expectAccessible(page);
    await button(page, 'Clear the filter').click();
    await tab(page, 'Over time').click();
    await page.goBack();
    await expect(tab(page, 'Behaviours')).toHaveAttribute('aria-selected', 'true');
    await page.goForward();
  });

  await test.step('the report opens offline, with the fall and the hack', async () => {
    await expect(said(page, 'Contents')).toContainText('4,320 rollouts');
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    const path = info.outputPath('report.html');
    writeFileSync(
      path,
      await downloaded(page, () => page.getByRole('menuitem', { name: /^Report/ }).click()),
    );
    const report = await context.newPage();
    const requests = [];
    report.on('request', (request) => requests.push(request.url()));
    await context.setOffline(true);
    await report.goto(pathToFileURL(path).href);
    const title = await report.getByRole('heading', { name: /^Reward falls/ }).textContent();
    expect(Math.abs(/step (\d+)/.exec(title)[1] - fall)).toBeLessThanOrEqual(3);
    await expect(report.locator('mark', { hasText: hack }).first()).toBeVisible();
    expect(requests).toHaveLength(1);
    await context.setOffline(false);
    await report.close();
  });

  await test.step('a drag picks steps, which the findings follow, and a click opens one', async () => {
    await page.getByLabel('Split by').selectOption('repo');
    await expect(chart(page, 'Any field')).toContainText('repo: repo-d');
    const plot = chart(page, 'Reward').locator('.recharts-wrapper');
    await plot.scrollIntoViewIfNeeded();
    const { x, y, width } = await plot.boundingBox();
    await page.mouse.move(x + 0.15 * width, y + 60, { steps: 3 });
    await expect(plot).toContainText(/Reward: /);
    await page.mouse.down();
    await page.mouse.move(x + 0.4 * width, y + 60, { steps: 8 });
    await expect(plot).toContainText(/Step [34]\d/);
    await page.mouse.up();
    await expect(page.getByLabel('Steps', { exact: true })).toHaveValue(/^\d+–[34]\d$/);
    await expect(page.getByRole('button', { name: /Reward falls/ })).toHaveCount(0);
    await plot.hover();
    await expect(plot).toContainText(/Step 5\d/);
    await plot.click();
    await expect(page.getByRole('listbox', { name: 'Groups' }).getByRole('option')).toHaveCount(6);
    await button(page, 'Follow this task').click();
    await expect(filter(page)).toHaveValue(/^task=task-\d+$/);
  });

  await test.step('a second run meets it on that task', async () => {
    const other = info.outputPath('healthy.jsonl');
    writeFileSync(other, jsonl(plant('coding', 2, { isHealthy: true }).rows));
    await tab(page, 'Two runs').click();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button(page, "Choose run 2's files").click(),
    ]);
    await chooser.setFiles(other);
    await expect(chart(page, 'Reward on the shared tasks')).toContainText('over 1 shared task');
    await expect(page.getByRole('region', { name: 'Transcript of Run 2' })).toBeVisible();
  });
});

test('a regular expression that never ends can be cancelled', async ({ page }) => {
  await openInspect(page);
  await drop(
    page,
    'a.jsonl',
    jsonl([1, 0].map((reward) => ({ prompt: 'q', completion: `${'a'.repeat(60)}!${reward}`, reward }))),
  );
  await filter(page).fill('/(a+)+$/');
  await expect.poll(() => page.workers().length).toBe(2);
  await page.getByRole('button', { name: /^Cancel the search/ }).click();
  await filter(page).fill('/!1$/');
  await expect(said(page, 'Contents')).toHaveText('1 rollout · 1 group · mean reward 1.000');
});

test('the real sample shows its exploit and its tokens, and a reload keeps an edit', async ({ page }) => {
  await page.goto('#/inspect?sample=reward-hack');
  await page.getByRole('button', { name: /Being reinforced/ }).click();
  await expect(transcript(page).locator('[aria-current] mark').first()).toHaveText(
    /approximately|roughly|about|around/i,
  );
  await expect(page.getByRole('region', { name: 'Tokens' })).toContainText(
    /had a probability of (under )?\d/,
  );
  await page.getByLabel('What if its reward were').fill('5');
  await expect(button(page, 'Undo all edits')).toBeVisible();
  await page.reload();
  await expect(page.getByLabel('What if its reward were')).toHaveValue('5');
  await page.setViewportSize({ width: 390, height: 844 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

test('a followed folder grows, and keeps its selection through a reload', async ({ page }, info) => {
  const folder = info.outputPath('run');
  const step = (number) =>
    jsonl([0, number].map((score) => ({ input: 'q', output: `reply ${score}`, score, step: number })));
  mkdirSync(folder, { recursive: true });
  const server = spawn(process.execPath, ['dist/cli/main.js', 'view', folder, '--port', '0']);
  const address = new URL(/http\S+/.exec(`${await once(server.stdout, 'data')}`)[0]);
  // Another local port, as an ssh tunnel gives.
  const own = Number(address.port);
  const tunnel = createServer((socket) => pipeline(socket, connect(own, '127.0.0.1'), socket, () => {}));
  await once(tunnel.listen(0, '127.0.0.1'), 'listening');
  address.port = tunnel.address().port;
  try {
    await page.goto(address.origin);
    await expect(page.getByText(/with its token/)).toBeVisible();
    await page.goto(address.href);
    await expect(said(page, 'Opening')).toContainText('waiting');
    for (const number of [2, 3]) writeFileSync(`${folder}/${number}.jsonl`, step(number));
    await expect(said(page, 'Contents')).toContainText('2 groups');
    await page.getByRole('listbox', { name: 'Groups' }).press('End');
    await expect(map(page, 'Credit map A')).toContainText('reply 3');
    await cell(page, 'Credit map A', '1 0').click();

    // An earlier step moves every group down the list.
    writeFileSync(`${folder}/1.jsonl`, step(1));
    writeFileSync(`${folder}/4.jsonl`, step(4).slice(0, -9));
    await expect(said(page, 'Contents')).toContainText('7 rollouts · 4 groups');
    appendFileSync(`${folder}/4.jsonl`, step(4).slice(-9));
    await expect(said(page, 'Contents')).toContainText('8 rollouts · 4 groups');
    await expect(transcript(page)).toContainText('reply 3');
    expect(page.url()).not.toContain('token');
    await page.reload();
    await expect(transcript(page)).toContainText('reply 3');
    await expect(cell(page, 'Credit map A', '1 0')).toHaveAttribute('aria-pressed', 'true');
  } finally {
    server.kill();
    tunnel.close();
  }
  await expect(page.getByText(/may be out of date/)).toBeVisible();
});
