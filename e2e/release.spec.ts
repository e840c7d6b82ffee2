import { button, expect, startSlowly, status, test } from './lab';
import { builtFile, serveChanged } from './site';

test.use({ serviceWorkers: 'allow' });

test('accepting a newer release reloads that tab only, and another goes on training', async ({
  page,
  context,
}) => {
  let release = 1;
  const site = await serveChanged(({ url }) =>
    url === '/sw.js' ? `${builtFile(url)}// ${release}` : undefined,
  );
  const open = async (tab) => {
    await tab.goto(`${site.url}#/lab?v=1&preset=cod-lake&updates=1000&batch.groups=2`);
    await expect(status(tab)).toHaveText('Ready');
    await tab.waitForFunction(() => navigator.serviceWorker.controller);
    await tab.evaluate(() => (window.isFirstLoad = true));
  };
  try {
    const training = await context.newPage();
    await open(page);
    await open(training);
    await startSlowly(training);

    release++;
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect(training.getByText('A newer version of Credit Lab is ready')).toBeVisible();
    await Promise.all([page.waitForEvent('load'), button(page, 'Reload').click()]);

    await expect(training.getByText('Another tab updated Credit Lab')).toBeVisible();
    const progress = training.getByText(/^update \d+\//);
    await expect(progress).not.toHaveText(await progress.innerText());
    await expect(status(training)).toHaveText('Training');
    expect(await training.evaluate(() => window.isFirstLoad)).toBe(true);
    await Promise.all([training.waitForEvent('load'), button(training, 'Reload').click()]);
  } finally {
    site.close();
  }
});
