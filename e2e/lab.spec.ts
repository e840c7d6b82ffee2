import { createServer } from 'node:http';
import sirv from 'sirv';
import {
  BRIEF,
  button,
  chart,
  chooseBackend,
  currentRun,
  downloaded,
  expect,
  openLab,
  status,
  test,
  trainToEnd,
} from './lab';

const CHARTS = ['Reward per task', 'Mean advantage', 'How episodes end'];
const marks = (page, title) =>
  chart(page, title).locator('.recharts-line-curve[d], .recharts-bar-rectangle path');

test('with WebGPU forced, Train changes the weights and fills all three charts', async ({ page }) => {
  await openLab(page, 'cod-lake', { updates: 3, 'batch.groups': 4, ...BRIEF, 'policy.imitationSteps': 0 });
  await chooseBackend(page, 'webgpu');
  await expect(button(page, 'Backend: WebGPU')).toBeVisible();
  await trainToEnd(page);
  for (const title of CHARTS) await expect(marks(page, title).first()).toBeAttached();
  const { checkpoint } = await currentRun(page);
  expect(checkpoint.update).toBe(3);
  expect(checkpoint.policy.network.weights).not.toEqual(checkpoint.base.weights);
});

test.describe('on two cores', () => {
  test.use({ cores: 2 });

  test('a first visit learns cod-lake on wasm, on one screen, asking nothing of any other server', async ({
    page,
    baseURL,
  }) => {
    const requests = [];
    page.context().on('request', (request) => requests.push(request.url()));
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await page.goto('#/lab');
    await chooseBackend(page, 'wasm');
    await trainToEnd(page);
    await expect(button(page, 'Backend: wasm')).toBeVisible();
    for (const title of CHARTS) await expect(chart(page, title)).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole('group', { name: 'Note' })).toContainText(/Direction \d moves/);

    const { before, after } = await currentRun(page);
    expect(before.successByPosition[3]).toBeLessThanOrEqual(0.35);
    expect(after.successByPosition[3]).toBeGreaterThanOrEqual(0.9);
    expect(
      requests.filter(
        (url) => !url.replace(/^(blob|data):/, '').startsWith(baseURL) && !url.startsWith('data:'),
      ),
    ).toEqual([]);
  });
});

test('step, pause and reset do what they say', async ({ page }) => {
  await openLab(page);
  await button(page, 'Step').click();
  await expect(page.getByText('update 1/80')).toBeVisible();
  await expect(status(page)).toHaveText('Paused');
  await page.getByLabel('Pace').selectOption('1 in 3 seconds');
  await button(page, 'Train').click();
  await expect(page.getByText('update 2/80')).toBeVisible();
  await button(page, 'Pause').click();
  await expect(status(page)).toHaveText('Paused');
  await button(page, 'Reset').click();
  await expect(page.getByText('update 0/80')).toBeVisible();
  await expect(marks(page, CHARTS[0])).toHaveCount(0);
});

test('a chart exports as SVG, PNG and CSV, and presentation mode enlarges it', async ({ page }) => {
  await openLab(page, 'cod-lake', { updates: 5 });
  await trainToEnd(page);
  const save = async (format) => {
    await button(page, 'Export Reward per task').click();
    return downloaded(page, () => page.getByRole('menuitem', { name: format }).click());
  };
  const svg = String(await save('SVG'));
  expect(svg).toMatch(/^<svg xmlns=.*Reward per task.*Task 4.*<path/s);
  expect(svg.replace(/<[^>]*>/g, ' ').replace(/ +/g, ' ')).toMatch(
    /Preset cod-lake with updates=5\. One run, with seed 1.*Update.*Mean reward/,
  );
  expect(svg).not.toContain('var(--');
  expect((await save('PNG')).subarray(1, 4).toString()).toBe('PNG');
  const { history } = await currentRun(page);
  expect(String(await save('CSV')).split('\r\n')).toContain(`Task 4,5,${history[4].rewardByPosition[3]}`);

  await page.getByLabel('Horizontal axis').first().selectOption('tokens');
  await page.reload();
  await expect(status(page)).toHaveText('Finished');
  expect(String(await save('CSV'))).toContain(
    `Task 4,${history[4].decisions},${history[4].rewardByPosition[3]}`,
  );

  const line = marks(page, CHARTS[0]).first();
  const width = Number(await line.getAttribute('stroke-width'));
  await button(page, 'Presentation mode').click();
  await expect(page.locator('html')).toHaveCSS('font-size', '20px');
  await expect.poll(async () => Number(await line.getAttribute('stroke-width'))).toBeGreaterThan(1.5 * width);
});

test.describe('hosted under a sub-path', () => {
  test.use({ serviceWorkers: 'allow' });

  test('it works, and after one visit it works with the server gone', async ({ page }) => {
    const serve = sirv('dist/site');
    const server = createServer((request, response) => {
      if (!request.url.startsWith('/course/lab/')) return response.writeHead(404).end();
      request.url = request.url.slice('/course/lab'.length);
      serve(request, response);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const site = `http://127.0.0.1:${server.address().port}/course/lab/`;
    await page.goto(`${site}#/lab`);
    await expect(status(page)).toHaveText('Ready');
    await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
    server.close();
    server.closeAllConnections();

    await page.goto('about:blank');
    await page.goto(`${site}#/lab?v=1&preset=spader-search&updates=2&evaluation.rollouts=50`);
    await trainToEnd(page);
    await expect(marks(page, 'Reward').first()).toBeAttached();
    await page.getByRole('link', { name: 'Lessons' }).click();
    await expect(page.getByRole('heading', { name: 'Belief traps' })).toBeVisible();
  });
});
