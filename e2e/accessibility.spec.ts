import { expectAccessible } from './axe';
import { BRIEF, button, expect, openLab, status, test, trainToEnd } from './lab';

async function check(page, place, part) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expectAccessible(page, place, part);
  expect
    .soft(
      await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
      `${place} scrolls sideways`,
    )
    .toBeLessThanOrEqual(0);
}

const finished = (page) =>
  expect(page.getByRole('status', { name: 'Experiment status' })).toContainText('Finished');

async function unfoldSetup(page) {
  if (page.viewportSize().width < 800) await page.getByRole('button', { name: /^Setup/ }).click();
}

async function checkReading(page) {
  const places = {
    '': '[aria-label="Transcript"]',
    '#/lab': '[data-cell]',
    '#/glossary/advantage': 'dl',
    '#/lessons/reward-hack/2': 'table',
    '#/bench?v=1&preset=probe-chores&chores.horizon=6': '[data-cell]',
    '#/claims': 'table',
  };
  for (const [address, content] of Object.entries(places)) {
    await page.goto(address);
    await expect(page.locator(content).first()).toBeVisible();
    await check(page, address);
  }
  await page.goto('#/lessons/advantage/3');
  await page.getByRole('radio').first().check();
  await button(page, 'Run').click();
  await finished(page);
  await button(page, 'baseline').first().click();
  await expect(page.getByRole('dialog')).toHaveCSS('opacity', '1');
  await check(page, 'A lesson with a term open');
}

async function checkLab(page) {
  await openLab(page, 'cod-lake', { updates: 3, 'batch.rollouts': 2, ...BRIEF });
  await trainToEnd(page);
  await unfoldSetup(page);
  await button(page, 'Advanced settings').click();
  await button(page, 'Task sequence').click();
  await page.locator('[data-cell]').first().click();
  await check(page, 'Lab');
  await button(page, 'Advanced settings').click();
  for (const tab of (await page.getByRole('tab').all()).slice(1)) {
    await tab.click();
    await check(page, await tab.textContent(), '[role=tabpanel]');
  }
  for (const name of ['Share', 'Runs']) {
    await button(page, name).click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await check(page, name, '[role=dialog]');
    await page.keyboard.press('Escape');
  }
  await page.getByRole('link', { name: 'Inspect' }).click();
  await check(page, 'Inspect, empty');
  await button(page, "Open the Lab's run").click();
  await expect(page.locator('[data-cell]').first()).toBeVisible();
  await check(page, 'Inspect');
  await page.getByRole('link', { name: 'Lab', exact: true }).click();
  await unfoldSetup(page);
  for (const player of ['Remote LLM', 'You']) {
    await page.getByRole('radiogroup', { name: 'Player' }).getByText(player).click();
    await check(page, player);
  }
}

async function checkExperiments(page) {
  await page.goto('#/compare');
  await page.getByLabel('Preset').selectOption('t3-numbers');
  await page.getByLabel('Seeds').fill('2');
  await page.getByLabel('Updates').fill('2');
  await button(page, 'Compare').click();
  await finished(page);
  await check(page, 'Compare');
  await page.getByRole('link', { name: 'Lessons' }).click();
  await check(page, 'Lessons');
  await page.getByRole('link', { name: 'One reward' }).click();
  await page.getByRole('radio').first().check();
  await page.getByLabel('Updates').fill('4');
  await button(page, 'Run').click();
  await finished(page);
  await check(page, 'A lesson');
}

// Each theme takes one of the two widths.
for (const [colorScheme, viewport] of [
  ['light', { width: 1366, height: 768 }],
  ['dark', { width: 390, height: 844 }],
]) {
  test.describe(`${colorScheme}, ${viewport.width} px`, () => {
    test.use({ colorScheme, viewport });

    test('every page is accessible, and fits', async ({ page }) => {
      test.slow();
      await test.step('the first screen, and the pages that are mostly read', () => checkReading(page));
      await test.step('the Lab, with its tabs and dialogs', () => checkLab(page));
      await test.step('Compare and Lessons', () => checkExperiments(page));
    });
  });
}

test('every page works by keyboard alone', async ({ page }) => {
  const use = async (target, key = 'Enter') => {
    await expect(target).toBeVisible();
    const node = await target.elementHandle();
    for (let presses = 0; presses < 150 && !(await node.evaluate((it) => it.matches(':focus'))); presses++)
      await page.keyboard.press('Tab');
    await expect(target).toBeFocused({ timeout: 1000 });
    await page.keyboard.press(key);
  };
  const visit = (name) => use(page.getByRole('navigation').getByRole('link', { name }));

  await openLab(page, 'cod-lake', { updates: 3, ...BRIEF });
  await use(button(page, 'Train'));
  await expect(status(page)).toHaveText('Finished');
  await use(page.locator('[data-cell="0 0"]'), 'ArrowDown');
  await expect(page.locator('[data-cell="1 0"]')).toBeFocused();

  await visit('Inspect');
  await use(button(page, "Open the Lab's run"));
  await use(page.locator('[data-cell][tabindex="0"]').first());
  await expect(page.locator('.katex').first()).toBeVisible();

  await visit('Compare');
  await use(button(page, 'Compare'));
  await use(button(page, 'Cancel'));
  await expect(button(page, 'Continue')).toBeVisible();

  await visit('Lessons');
  await use(page.getByRole('link', { name: 'One reward' }));
  await use(page.getByRole('radio').first(), 'Space');
  await use(button(page, 'Run'));
  await use(button(page, 'Next step'));
  await expect(page.getByText('step 2 of 3')).toBeVisible();
});
