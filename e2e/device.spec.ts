import { expectAccessible } from './axe';
import { button, expect, openLab, status, test } from './lab';

const outcome = (page) => page.getByRole('status', { name: 'Measurement' });

async function measure(page) {
  await page.getByRole('button', { name: /^Backend/ }).click();
  await button(page, 'Measure this device').click();
}

test('measuring pauses the run, times both backends and names the faster', async ({ page, context }) => {
  await openLab(page, 'cod-lake', { updates: '100000', 'batch.groups': '4' });
  await button(page, 'Train').click();
  await expect(page.getByText(/^update [1-9]/)).toBeVisible();
  await measure(page);
  await expect(status(page)).toHaveText('Paused');
  await expect(outcome(page)).toHaveText(/^When such work was timed here/);
  const cells = page.getByRole('table', { name: 'Time for one update' }).getByRole('cell');
  await expect(cells).toHaveText(Array(4).fill(/^[\d.,]+ ms$/));
  const later = async (name) => {
    const text = await page.getByRole('row', { name }).getByRole('cell').last().innerText();
    return parseFloat(text.replaceAll(',', ''));
  };
  const [wasm, webgpu] = [await later(/^wasm/), await later(/^WebGPU/)];
  // Where the two are close, it names neither.
  const [, named, lead = 1] = /, (\w+) was ([\d.]+) times/.exec(await outcome(page).innerText()) ?? [];
  if (named) expect(named).toBe(wasm < webgpu ? 'wasm' : 'WebGPU');
  // The table rounds its times.
  const ratio = Math.max(wasm / webgpu, webgpu / wasm);
  expect(Math.abs(ratio / lead - 1)).toBeLessThan(named ? 0.15 : 0.3);
  await expectAccessible(page);

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await button(page, 'Copy for a bug report').click();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(/preset=cod-lake.*batch\.groups=4[^]*Chrome\/[^]*Adapter: google swiftshader/);
  expect(report).toContain(`then ${await cells.last().innerText()} each\n${await outcome(page).innerText()}`);
});

test('Automatic times a hardware adapter once while the Lab is idle, and goes by what it remembers', async ({
  page,
}) => {
  const badge = page.getByRole('button', { name: /^Backend/ });
  const remember = (change) =>
    page.evaluate(`{
    const stored = JSON.parse(localStorage['credit-lab-backend']);
    for (const measured of Object.values(stored.state.byWork)) Object.assign(measured, ${JSON.stringify(change)});
    localStorage['credit-lab-backend'] = JSON.stringify(stored);
  }`);
  await openLab(page, 'probe-chores');
  await expect(badge).toHaveAttribute('title', /only WebGPU adapter is a software one/);

  await page.addInitScript(() =>
    Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: false }),
  );
  await page.reload();
  await expect(badge).toHaveAttribute('title', /^When such work was timed here/);

  await remember({ wasm: { first: 1, later: 30 }, webgpu: { first: 900, later: 12 } });
  await page.reload();
  await expect(button(page, 'Backend: WebGPU')).toHaveAttribute('title', /WebGPU was 2\.5 times as fast/);

  // Other work has not been timed, and nothing is timed during a run.
  await page.goto('#/lab?v=1&preset=cod-lake&updates=100000');
  await button(page, 'Train').click();
  await expect(button(page, 'Backend: wasm')).toHaveAttribute('title', /will be timed/);
});

test('a bad setting is refused at its field, and a batch that cannot fit is neither started nor measured', async ({
  page,
}) => {
  await openLab(page);
  await page.getByLabel('Updates', { exact: true }).fill('-3');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Updates', { exact: true })).toHaveAccessibleDescription(
    /whole number from 0 to 1000000. The run keeps 80/,
  );

  await page.goto('#/lab?v=1&preset=cod-lake&batch.groups=2048&batch.rollouts=64');
  await expect(page.getByRole('alert')).toContainText(
    /This run cannot start.*Set “Groups per update” to \d+ or less/,
  );
  await measure(page);
  await expect(outcome(page)).toHaveText(/Set batch\.groups to \d+ or less/);
});
