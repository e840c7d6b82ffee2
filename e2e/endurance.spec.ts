import {
  BRIEF,
  button,
  chart,
  chooseBackend,
  currentRun,
  expect,
  finish,
  openLab,
  outcome,
  startSlowly,
  status,
  test,
  trainToEnd,
  unbrokenOutcome,
} from './lab';

const SHORT = { updates: 40, 'batch.groups': 4, ...BRIEF };

async function workerNamed(page, role) {
  for (const worker of page.workers().toReversed())
    if ((await worker.evaluate(() => self.name).catch(() => '')) === role) return worker;
}

/** Ends it without a word to its parent, as a browser short of memory does. */
const kill = (worker) => worker.evaluate(() => void setTimeout(() => self.close()));

test('a run ends the same whatever happens to its workers', async ({ page }) => {
  const expected = await unbrokenOutcome(page, SHORT);

  await test.step('a killed rollout worker is replaced, a killed learner stops the run, and the result is the same', async () => {
    await startSlowly(page);
    await kill(await workerNamed(page, 'rollouts'));
    await expect(page.getByText('A rollout worker died and was replaced')).toBeVisible();
    await expect(status(page)).toHaveText('Training');

    await kill(await workerNamed(page, 'learner'));
    await expect(
      page.getByText(/The learner worker was stopped by the browser.*last good weights are kept/),
    ).toBeVisible();
    await expect(chart(page, 'Reward per task').locator('.recharts-line-curve[d]')).toHaveCount(4);
    await button(page, 'Train').click();
    await finish(page);
    expect(await outcome(page)).toEqual(expected);
  });

  await test.step('the number of rollout workers does not change the result', async () => {
    await button(page, 'Reset').click();
    await startSlowly(page);
    await page.getByRole('button', { name: /^Backend/ }).click();
    await page.getByLabel('Rollout workers').selectOption('3');
    await page.keyboard.press('Escape');
    await finish(page);
    expect(await outcome(page)).toEqual(expected);
  });
});

test('a lost GPU is replaced once, and then by wasm', async ({ page }) => {
  const destroyDevice = async () =>
    (await workerNamed(page, 'learner')).evaluate(() => globalThis._tfengine.backend.device.destroy());
  await openLab(page, 'cod-lake', { ...SHORT, updates: 200, 'policy.imitationSteps': 0 });
  await chooseBackend(page, 'webgpu');
  await expect(button(page, 'Backend: WebGPU')).toBeVisible();
  await button(page, 'Train').click();
  await expect(page.getByText(/update [1-9]\d?\//)).toBeVisible();

  await destroyDevice();
  await expect(page.getByText('Training continues from the last checkpoint on a new device')).toBeVisible();
  await expect(button(page, 'Backend: WebGPU')).toBeVisible();
  await destroyDevice();
  await expect(page.getByText('Training continues from the last checkpoint on wasm')).toBeVisible();
  await expect(status(page)).toHaveText('Finished');
  const { history, before, after } = await currentRun(page);
  expect(history.map(({ update }) => update)).toEqual(Array.from({ length: 200 }, (_, index) => index + 1));
  expect(after.reward).toBeGreaterThan(before.reward + 0.2);
});

test('updates on a GPU with a broken shader are discarded, and training ends on wasm', async ({ page }) => {
  const settings = { ...SHORT, updates: 3, 'policy.imitationSteps': 0 };
  const expected = await unbrokenOutcome(page, settings);
  // In every worker from now on, a shader that takes exponentials does not compile.
  const sabotage = () => {
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function ({ code, label }) {
      return createShaderModule.call(this, { code: /exp\(/.test(code) ? 'broken' : code, label });
    };
    // Only the adapter that tfjs asks for bears its true name.
    const { requestAdapter } = GPU.prototype;
    GPU.prototype.requestAdapter = async function (options) {
      const adapter = await requestAdapter.call(this, options);
      const vendor = options?.powerPreference === 'high-performance' ? 'discrete' : 'integrated';
      return Object.defineProperty(adapter, 'info', { value: { vendor, architecture: 'chip' } });
    };
  };
  await page.route('**/assets/worker-*.js', async (route) =>
    route.fulfill({
      contentType: 'text/javascript',
      body: `(${sabotage})();${await (await route.fetch()).text()}`,
    }),
  );
  await chooseBackend(page, 'webgpu');
  await expect(button(page, 'Backend: WebGPU')).toHaveAttribute('title', /discrete chip/);
  await trainToEnd(page);
  await expect(button(page, 'Backend: wasm')).toHaveAttribute('title', 'The GPU failed twice.');
  await expect(
    page.getByText(/The GPU reported an error .* continues from the last checkpoint on wasm/),
  ).toBeVisible();
  expect(await outcome(page)).toEqual(expected);
});

test('training needs neither timers nor frames, which a hidden tab is denied', async ({ page }) => {
  await openLab(page, 'cod-lake', SHORT);
  await button(page, 'Train').evaluate((train) => {
    Object.defineProperty(document, 'visibilityState', { value: 'hidden' });
    window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
    train.click();
  });
  await expect(status(page)).toHaveText('Finished');
});
