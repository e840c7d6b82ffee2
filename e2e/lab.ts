/** What browser tests share. */
import { readFile } from 'node:fs/promises';
import { test as base } from '@playwright/test';
import { withPlainSamples } from '../test/stored';
import { expect } from './expect';

export { expect };

const giveCores = (context, cores) =>
  context.addInitScript((value) => Object.defineProperty(navigator, 'hardwareConcurrency', { value }), cores);

/** A page in a profile of its own, as on another computer. */
export async function freshPage(browser, options = {}) {
  const page = await browser.newPage(options);
  await giveCores(page.context(), 1);
  return page;
}

export const test = base.extend({
  /** How many cores the page sees, or null for the machine's. It starts a worker for each, so most tests have one. */
  cores: [1, { option: true }],
  context: async ({ context, cores }, use) => {
    if (cores) await giveCores(context, cores);
    await use(context);
  },
  /** Fails a test whose page threw. */
  page: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** For a test that does not read the evaluation, which otherwise costs more than a short run. */
export const BRIEF = { 'evaluation.rollouts': 50 };

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const status = (page) => page.getByRole('status', { name: 'Run status' });
export const chart = (page, title) => page.getByRole('figure', { name: title, exact: true });

export const openTab = (page, name) => page.getByRole('tab', { name, exact: true }).click();

export async function enter(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.keyboard.press('Enter');
}

export async function openLab(page, preset = 'cod-lake', settings = {}) {
  await page.goto(`#/lab?${new URLSearchParams({ v: '1', preset, ...settings })}`);
  await expect(status(page)).toHaveText('Ready');
}

export async function trainToEnd(page) {
  await button(page, 'Train').click();
  await expect(status(page)).toHaveText('Finished', { timeout: 170_000 });
  // The credit map is drawn a moment after the status.
  await expect(page.locator('[data-untrained]:visible')).toHaveCount(0);
}

export async function chooseBackend(page, backend) {
  await page.getByRole('button', { name: /^Backend/ }).click();
  await page.getByLabel('Compute on').selectOption(backend);
  await page.keyboard.press('Escape');
}

/** The bytes of the file that `act` makes the page download. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return readFile(await download.path());
}

/** The run on the page, as its run file. */
export async function currentRun(page) {
  await button(page, 'Runs').click();
  const file = await downloaded(page, () => button(page, 'Download current run').click());
  await button(page.getByRole('dialog'), 'Close').click();
  return withPlainSamples(JSON.parse(file.toString()));
}

/** Starts slowly, and returns once the run is under way. `finish` lets it go at full speed. */
export async function startSlowly(page) {
  await page.getByLabel('Pace').selectOption('1 a second');
  await button(page, 'Train').click();
  await expect(page.getByText(/update [2-9]\//)).toBeVisible();
}

export async function finish(page) {
  await page.getByLabel('Pace').selectOption('Full speed');
  await expect(status(page)).toHaveText('Finished');
}

/** What must not depend on how a run was interrupted. */
export async function outcome(page) {
  const { history, checkpoint, after } = await currentRun(page);
  return { history, checkpoint, after };
}

export async function unbrokenOutcome(page, settings) {
  await openLab(page, 'cod-lake', settings);
  await trainToEnd(page);
  const expected = await outcome(page);
  await button(page, 'Reset').click();
  return expected;
}
