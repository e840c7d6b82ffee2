import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { resolve } from 'node:path';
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

async function view(folder, port) {
  const server = spawn(process.execPath, ['dist/cli/main.js', 'view', folder, '--port', port]);
  return { server, address: new URL(/http\S+/.exec(`${await once(server.stdout, 'data')}`)[0]) };
}

test('a followed folder grows, and the work on it outlasts a reload and a restart', async ({
  page,
}, info) => {
  const folder = info.outputPath('run');
  const step = (number, scores = [0, number]) =>
    jsonl(scores.map((score) => ({ input: 'q', output: `reply ${score}`, score, step: number })));
  mkdirSync(folder, { recursive: true });
  const { address, ...started } = await view(folder, '0');
  let { server } = started;
  // Another local port, as an ssh tunnel gives.
  const own = address.port;
  const tunnel = createServer((socket) =>
    pipeline(socket, connect(Number(own), '127.0.0.1'), socket, () => {}),
  );
  await once(tunnel.listen(0, '127.0.0.1'), 'listening');
  address.port = tunnel.address().port;
  const reward = page.getByLabel('What if its reward were');
  const expectWork = async (rollout) => {
    await expect(transcript(page)).toContainText('reply 3');
    await expect(cell(page, 'Credit map A', `${rollout} 0`)).toHaveAttribute('aria-pressed', 'true');
    await expect(reward).toHaveValue('7');
    await expect(filter(page)).toHaveValue('reply');
  };
  try {
    await page.goto(address.origin);
    await expect(page.getByText(/with its token/)).toBeVisible();
    await page.goto(address.href);
    await expect(said(page, 'Opening')).toContainText('waiting');
    for (const number of [2, 3]) writeFileSync(`${folder}/${number}-rank1.jsonl`, step(number));
    await expect(said(page, 'Contents')).toContainText('2 groups');
    await filter(page).fill('reply');
    await expect(page).toHaveURL(/filter=reply.*group=/);
    await page.getByRole('listbox', { name: 'Groups' }).press('End');
    await expect(map(page, 'Credit map A')).toContainText('reply 3');
    await cell(page, 'Credit map A', '1 0').click();
    await reward.fill('7');
    await reward.blur();

    // An earlier step moves every group down the list, and an earlier shard every rollout down its group.
    writeFileSync(`${folder}/1.jsonl`, step(1));
    writeFileSync(`${folder}/3-rank0.jsonl`, step(3, [9]));
    writeFileSync(`${folder}/4.jsonl`, step(4).slice(0, -9));
    await expect(said(page, 'Contents')).toContainText('8 rollouts · 4 groups');
    appendFileSync(`${folder}/4.jsonl`, step(4).slice(-9));
    await expect(said(page, 'Contents')).toContainText('9 rollouts · 4 groups');
    await expectWork(2);
    expect(page.url()).not.toContain('token');
    await page.reload();
    await expectWork(2);

    server.kill();
    await expect(page.getByText(/may be out of date/)).toBeVisible();
    writeFileSync(`${folder}/5.jsonl`, step(5));
    const again = await view(folder, own);
    server = again.server;
    await expect(page.getByText(/with its token/)).toBeVisible();
    address.search = again.address.search;
    await page.goto(address.href);
    await expect(said(page, 'Contents')).toContainText('11 rollouts · 5 groups');
    await expectWork(2);
  } finally {
    server.kill();
    tunnel.close();
  }
});

test('a doubt offers its choices, and means by step get curves', async ({ page }) => {
  const cases = 'test/fixtures/cases/reading';
  await openInspect(page);
  await dropFolder(page, resolve(cases, 'shards'));
  await expect(said(page, 'Contents')).toContainText('24 rollouts · 3 groups');
  await button(page, 'Keep the files apart').click();
  await expect(said(page, 'Contents')).toContainText('24 rollouts · 6 groups');
  await button(page, 'Undo').click();
  await expect(said(page, 'Contents')).toContainText('24 rollouts · 3 groups');

  await dropFolder(page, resolve(cases, 'trainer_state.json'));
  await expect(page.getByRole('region', { name: 'Diagnosis' })).toContainText(
    'falls from 0.6 to 0.05 at step 12',
  );
  await expect(chart(page, 'kl')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Log the rollouts' })).toContainText('log_completions=True');

  await test.step('a regular expression that never ends can be cancelled', async () => {
    await drop(
      page,
      'a.jsonl',
      jsonl([1, 0].map((reward) => ({ prompt: 'q', completion: `${'a'.repeat(60)}!${reward}`, reward }))),
    );
    await expect(said(page, 'Contents')).toContainText('2 rollouts');
    await filter(page).fill('/(a+)+$/');
    await expect.poll(() => page.workers().length).toBe(2);
    await page.getByRole('button', { name: /^Cancel the search/ }).click();
    await filter(page).fill('/!1$/');
    await expect(said(page, 'Contents')).toHaveText('1 rollout · 1 group · mean reward 1.000');
  });
});
