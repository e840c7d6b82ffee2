import { mkdirSync, writeFileSync } from 'node:fs';
import { expectAccessible } from './axe';
import { cell, drop, dropFolder, jsonl, map, openInspect, said } from './inspecting';
import { BRIEF, button, chart, downloaded, expect, openLab, test, trainToEnd } from './lab';

const MARKUP = '<img src=x onerror="throw new Error(1)">';
const rollout = (group, ...rewards) => ({
  format: 'credit-lab-rollout',
  group,
  turns: rewards.map((reward, turn) => ({ observation: MARKUP, action: `=move(${turn})`, reward })),
});
// The first rollout earns the most, but all of it early: GRPO credits its last turn, and SPA blames it.
const LOG = jsonl([rollout('early', 2, 0), rollout('early', 0, 1), rollout('flat', 1), rollout('flat', 1)]);

test('a dropped log is diagnosed, explained, re-scored, edited and exported', async ({ page }) => {
  await openInspect(page);
  await drop(page, 'night.jsonl', `${LOG}{"torn`);
  await expect(said(page, 'Contents')).toHaveText('4 rollouts · 2 groups · mean reward 1.250');
  await page.getByRole('button', { name: /reading note/ }).click();
  await expect(
    page.getByRole('dialog').getByText('night.jsonl, line 5: skipped, as it is cut off.'),
  ).toBeVisible();
  await page.keyboard.press('Escape');

  await test.step('a second estimator flips signs', async () => {
    await expect(cell(page, 'Credit map A', '0 1')).toHaveAccessibleName(/advantage \+0.707$/);
    await page.getByLabel('Credit B').selectOption('spa');
    await expect(cell(page, 'Credit map B', '0 1')).toHaveAccessibleName(/advantage −1.000, sign flips$/);
    await expect(said(page, 'Comparison')).toContainText('The sign flips on 2 of 4 turns');
  });

  await test.step('the formula has the numbers, and its terms light up their cells', async () => {
    await cell(page, 'Credit map B', '0 0').click();
    await page.keyboard.press('ArrowRight');
    await expect(cell(page, 'Credit map B', '0 1')).toBeFocused();
    await expect(said(page, 'Advantage')).toHaveText('−1.000');
    await page.getByRole('button', { name: /^Baseline 0.500/ }).hover();
    await expect(map(page, 'Credit map B').locator('[data-lit="true"]')).toHaveCount(2);
    await expect(cell(page, 'Credit map B', '1 1')).toHaveAttribute('data-lit', 'true');
    await expect(page.getByRole('region', { name: 'Transcript' })).toContainText(MARKUP);
    await expectAccessible(page);
  });

  await test.step('an edited reward and a dragged cut recompute both maps and the diagnosis', async () => {
    await page.getByLabel('What if its reward were').fill('-1');
    await expect(cell(page, 'Credit map A', '0 1')).toHaveAccessibleName(/advantage 0.000$/);
    await expect(page.getByRole('button', { name: /Flat rewards: 2 of 2 groups/ })).toBeVisible();
    await button(page, 'Undo all edits').click();
    await map(page, 'Credit map A')
      .getByRole('slider', { name: 'Cut of rollout 2' })
      .dragTo(cell(page, 'Credit map A', '1 0'));
    await expect(cell(page, 'Credit map B', '1 1')).toHaveAccessibleName(/masked$/);
    await expect(said(page, 'Contents')).toContainText('mean reward 1.000');
    await map(page, 'Credit map A').getByRole('slider', { name: 'Cut of rollout 2' }).press('ArrowRight');
    await expect(said(page, 'Contents')).toContainText('mean reward 1.250');
  });

  await test.step('a finding leads to its rollouts', async () => {
    await page.getByRole('button', { name: /Flat rewards: 1 of 2 groups/ }).click();
    await expect(page.getByRole('heading', { name: 'Group flat' })).toBeVisible();
    await expect(page.getByRole('listbox', { name: 'Groups' }).getByRole('option')).toHaveCount(1);
  });

  await test.step('exports are safe, and open again', async () => {
    const exported = async (name) => {
      await button(page, 'Export').click();
      return `${await downloaded(page, () => page.getByRole('menuitem', { name }).click())}`;
    };
    expect(await exported(/^CSV/)).toContain(`"'=move(0)"`);
    await page.getByLabel('What if its reward were').fill('5');
    await expect(said(page, 'Contents')).toContainText('mean reward 2.250');
    const again = await exported(/^JSONL/);
    await drop(page, 'again.jsonl', again);
    await button(page, 'Keep editing').click();
    await expect(page.getByRole('heading', { name: 'night.jsonl' })).toBeVisible();
    await drop(page, 'again.jsonl', again);
    await button(page, 'Discard the edits').click();
    await expect(page.getByRole('heading', { name: 'again.jsonl' })).toBeVisible();
    await expect(said(page, 'Contents')).toHaveText('4 rollouts · 2 groups · mean reward 2.250');
  });
});

test('a folder of steps gives charts; an unknown file loses nothing, and is read once its fields are picked', async ({
  page,
}, info) => {
  const folder = info.outputPath('rollouts');
  mkdirSync(folder, { recursive: true });
  for (const step of [1, 2, 10])
    writeFileSync(
      `${folder}/${step}.jsonl`,
      jsonl([0, step].map((score) => ({ input: 'q', output: 'a', score, step }))),
    );
  await openInspect(page);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Choose a folder').click(),
  ]);
  await chooser.setFiles(folder);
  await expect(said(page, 'Contents')).toContainText('3 groups · 3 steps');

  await button(page, 'Open').click();
  await page.getByRole('menuitem', { name: 'Close this log' }).click();
  await dropFolder(page, folder);
  await page.getByRole('listbox', { name: 'Groups' }).press('End');
  await expect(cell(page, 'Credit map A', '1 0').locator('xpath=ancestor::tr')).toContainText('10.00');
  await page.getByLabel('Filter', { exact: true }).fill('step=2');
  await expect(page.getByRole('listbox', { name: 'Groups' }).getByRole('option')).toHaveText([/step 2/]);

  await button(page, 'Clear the filter').click();
  await expect(said(page, 'Contents')).toContainText('3 steps');
  await page.getByRole('tab', { name: 'Over time' }).click();
  await button(page, 'Export Reward').click();
  const points = await downloaded(page, () => page.getByRole('menuitem', { name: 'CSV' }).click());
  expect(`${points}`).toMatch(/Reward,1,0.5\s+Reward,2,1\s+Reward,10,5/);
  await expect(chart(page, 'Lost signal')).toBeVisible();

  await drop(
    page,
    'odd.jsonl',
    jsonl([
      { job: 'x', gain: 3 },
      { job: 'x', gain: 5 },
    ]),
  );
  await expect(page.getByRole('alert')).toContainText('Its format is unknown');
  await expect(said(page, 'Contents')).toContainText('3 steps');
  await page.getByLabel('gain', { exact: true }).check();
  await page.getByLabel('Group by').selectOption('job');
  await expect(map(page, 'Preview')).toContainText('5.000');
  await button(page, 'Read with these fields').click();
  await expect(said(page, 'Contents')).toHaveText('2 rollouts · 1 group · mean reward 4.000');
});

test.describe('on two cores', () => {
  test.use({ cores: 2 });

  test('the sample has true credit and a scorecard, which can be cancelled', async ({ page }) => {
    await openInspect(page);
    await button(page, 'Try the lake sample').click();
    await page.getByRole('tab', { name: 'True credit' }).click();
    await page.getByLabel('Forks per turn').selectOption('2048');
    await button(page, 'Measure true credit').click();
    await button(page, 'Cancel').click();
    await expect(page.getByText(/^Cancelled at \d+ of \d+ turns/)).toBeVisible();
    await expect.poll(() => page.workers().length).toBe(1);

    await page.getByLabel('Forks per turn').selectOption('32');
    await button(page, 'Measure true credit').click();
    await expect(said(page, 'Agreement')).toContainText(/[1-9]\d* have a clear true sign/);
    await cell(page, 'True credit', '0 0').click();
    await expect(page.getByRole('group', { name: 'True credit of the turn' })).toContainText(
      /Q − V = [\d.]+ − [\d.]+ = .+ ± 0\.\d+/,
    );

    await page.getByLabel('Batches').selectOption('8');
    await button(page, 'Rank the estimators').click();
    await expect(page.getByText(/scored the same 384 fresh rollouts/)).toBeVisible();
    // The sample was trained without a critic, so GAE is left out.
    const ranked = map(page, 'Scorecard').getByRole('rowheader');
    await expect(ranked).toHaveCount(13);
    await expect(ranked.filter({ hasText: 'GAE' })).toHaveCount(0);
    await expectAccessible(page);

    await page.setViewportSize({ width: 390, height: 844 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  });
});

test('a turn chosen in the Lab opens in Inspect with the credit that training gave it', async ({ page }) => {
  await openLab(page, 'cod-lake', { updates: '1', 'batch.groups': '4', ...BRIEF });
  await trainToEnd(page);
  await cell(page, 'Credit map', '1 0').click();
  const advantage = await said(page, 'Advantage').textContent();
  await button(page, 'Open in Inspect').click();
  await expect(cell(page, 'Credit map A', '1 0')).toHaveAttribute('aria-pressed', 'true');
  await expect(said(page, 'Advantage')).toHaveText(advantage);
});
