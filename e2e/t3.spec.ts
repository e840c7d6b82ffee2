import { expectAccessible } from './axe';
import { BRIEF, button, chart, expect, openLab, test, trainToEnd } from './lab';

const SHORT = { updates: '6', 'batch.groups': '8', ...BRIEF };

test('a click on the truncation chart opens a cut rollout, and the frozen policy shows what the cut does', async ({
  page,
}) => {
  await openLab(page, 't3-circuits', SHORT);
  await trainToEnd(page);

  await chart(page, 'Truncation events')
    .locator('.recharts-bar-rectangle path[name="Cut by rule"]')
    .last()
    .click();
  const turn = page.getByRole('region', { name: 'The chosen turn' });
  await expect(turn).toContainText(/Cut at turn \d+: queries that ruled out no formula: 3 in a row/);
  // The board shows the reason: the last three counts are equal.
  await expect(
    turn.getByRole('img', { name: /^Formulas left:.* (\d+) \(stall\), \1 \(stall\), \1 \(stall\)$/ }),
  ).toBeVisible();
  const belief = chart(page, 'Belief');
  await expect(belief.locator('.recharts-line-curve[d]')).toHaveCount(2);
  await expect(belief.getByText('Cut', { exact: true })).toBeVisible();

  await page.getByRole('tab', { name: 'Belief traps' }).click();
  const panel = page.getByRole('tabpanel');
  await panel.getByLabel('GAE λ').fill('2');
  await panel.getByLabel('GAE λ').press('Enter');
  await expect(panel).toContainText('It must be a number from 0 to 1');
  await panel.getByLabel('GAE λ').fill('0.9');
  await panel.getByLabel('Turn limit').fill('12');
  await button(panel, 'Freeze and measure').click();
  await expect(page.getByRole('status', { name: 'Frozen policy status' })).toContainText(
    'after update 6, γ = 1, λ = 0.9, 12 turns',
  );
  await expect(
    chart(page, 'Mean advantage of failed rollouts').locator('.recharts-line-curve[d]'),
  ).toHaveCount(4);
  await expect(chart(page, 'Belief-update error against Ψ')).toContainText(/Fit: .* Ψ/);
  await expect(panel.getByRole('row', { name: /^Bootstrap/ })).toContainText(/\d ± \d/);
  await expectAccessible(page);
});

test.describe('a board that plays', () => {
  test.use({ reducedMotion: 'no-preference' });

  test("each board follows the agent's progress", async ({ page }) => {
    for (const [task, measure] of [
      ['preferences', /^Cosine: 0\.\d\d, 0\.\d\d/],
      ['numbers', /^Numbers left: \d+, \d+/],
      // Neighbours in this list have other measures, so no board can pass for the next.
      ['movies', /^Cosine: 0\.\d\d, 0\.\d\d/],
      ['puzzles', /^Open leads: 8, \d/],
    ] as const) {
      await openLab(page, `t3-${task}`);
      await expect(
        page.getByRole('group', { name: 'Board' }).getByRole('img', { name: measure }),
        task,
      ).toBeVisible();
    }
  });

  test('before any training, the base that falls into traps says that T3 should help', async ({ page }) => {
    await openLab(page, 'lm-t3-traps');
    await expect(
      page.getByRole('group', { name: 'Board' }).getByRole('img', { name: /^Parts left: 24, \d+/ }),
    ).toBeVisible();
    await page.getByRole('tab', { name: 'Belief traps' }).click();
    await expect(page.getByRole('status', { name: 'Will T3 help?' })).toContainText('Probably.');
    await expect(page.getByRole('table', { name: 'What T3 would cut' })).toContainText(/3\d\d of 500/);
  });
});
