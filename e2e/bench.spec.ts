import { expectAccessible } from './axe';
import { button, currentRun, downloaded, expect, freshPage, status, test } from './lab';

const editor = (page) => page.getByRole('textbox', { name: 'Your estimator' });
const said = (page, name) => page.getByRole('status', { name, exact: true });
const scorecard = (page) => page.getByRole('table', { name: 'Scorecard', exact: true });
const moduleOf = (body) => `export default { name: 'at-once', advantages: (group) => ${body} };`;

// On the chores, with an untrained policy, this is the true credit itself.
const AT_ONCE = moduleOf(
  'group.rollouts.map((r) => r.turns.map((turn) => turn.reward - 0.25 / r.turns.length))',
);

async function openBench(page) {
  await page.goto('#/bench?v=1&preset=probe-chores&chores.horizon=8&updates=5&evaluation.rollouts=50');
  await expect(said(page, "Your estimator's status")).toContainText('It runs');
}

test('a typed estimator is ranked and shared, and elsewhere runs only after consent', async ({
  page,
  browser,
}) => {
  await openBench(page);
  await editor(page).fill(AT_ONCE);
  await expect(said(page, 'Verdict')).toHaveText('Yours (at-once) wins on batch cosine.');
  await expect(
    scorecard(page)
      .getByRole('row', { name: /at-once/ })
      .getByRole('cell')
      .nth(1),
  ).toHaveText('0.00 ±0.00');
  await expect(said(page, 'Your score')).toContainText(
    /is (0\.9\d|1\.00), which is 0\.\d\d higher than GRPO's/,
  );
  expect(`${await downloaded(page, () => button(page, 'Export CSV').click())}`).toContain('Yours: at-once');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Compare' }).click();
  await page.goBack();
  await expect(said(page, 'Verdict')).toHaveText('Yours (at-once) wins on batch cosine.');
  await page.reload();
  await expect(editor(page)).toHaveText(AT_ONCE);
  await expect(said(page, "Your estimator's status")).toContainText('It runs');
  const benchLink = page.url();

  await button(page, 'Train it in the Lab').click();
  await button(page, 'Share').click();
  const labLink = await page.getByRole('textbox', { name: 'Link' }).inputValue();

  const stranger = await freshPage(browser);
  await stranger.goto(benchLink);
  await expect(editor(stranger)).toHaveText(AT_ONCE);
  await expect(said(stranger, 'Verdict')).toHaveText(/^(?!So far).* on batch cosine/);
  await expect(said(stranger, "Your estimator's status")).toHaveText('Not run.');
  await expect(scorecard(stranger)).not.toContainText('Yours');

  await stranger.goto(labLink);
  await expect(button(stranger, 'Train')).toBeDisabled();
  await button(stranger.getByRole('alert'), 'Read the code').click();
  await button(stranger, 'Run this code').click();
  await button(stranger, 'Train').click();
  await expect(status(stranger)).toHaveText('Finished');
  expect((await currentRun(stranger)).config.credit).toMatchObject({ estimator: 'own', code: AT_ONCE });
  await stranger.close();
});

test('an estimator that fails or asks for more gets a clear answer', async ({ page }) => {
  await openBench(page);

  await test.step('an endless loop is stopped, a fault is placed, and the code is kept', async () => {
    const fault = said(page, "Your estimator's status");
    await editor(page).fill(moduleOf('{ while (true); }'));
    await expect(fault).toContainText('Is there an endless loop?');
    await expect(editor(page)).toContainText('while (true)');
    await editor(page).fill(moduleOf('\nfetch("/")'));
    await expect(fault).toContainText(/line 2: ReferenceError: 'fetch' is not defined/);
    // It divides by the first rollout's paid turns. The group on show has some, and a later one has none.
    await editor(page).fill(
      moduleOf(
        'group.rollouts.map((r) => r.turns.map(() => 0 / group.rollouts[0].turns.filter((turn) => turn.reward > 0).length))',
      ),
    );
    await expect(fault).toContainText(/returned NaN.*group "scorecard/);
    await expect(said(page, 'Your score')).toHaveCount(0);
    await editor(page).fill(AT_ONCE);
    await expect(fault).toContainText('It runs');
  });

  await test.step('an estimator gets the critic and the entropies that it asks for, or is told why not', async () => {
    const needing = (needs) =>
      `export default { name: 'needy', needs: ${needs}, advantages: ({ rollouts }) =>
      rollouts.map(({ turns }) => turns.map((t) => t.entropies.map((H) => H * (t.reward - t.value)))) };`;
    await editor(page).fill(needing("['attention']"));
    await expect(said(page, "Your estimator's status")).toContainText('needs "attention"');
    await editor(page).fill(needing("['critic', 'entropies']"));
    await expect(scorecard(page).getByRole('row', { name: /needy/ })).toBeVisible();
    await expect(page.getByText('its critic is untrained too')).toBeVisible();
  });
});

test('the leaderboard has an address of its own', async ({ page }) => {
  await page.goto('#/bench/leaderboard');
  await page.reload();
  const board = page.getByRole('table', { name: 'Leaderboard' });
  await expect(board.getByRole('row', { name: /^GiGPO/ }).getByTitle(/^By seed/)).toHaveCount(5);
  await page.getByRole('tab', { name: 'Yours against the truth' }).click();
  await expect(board).toBeHidden();
  await page.goBack();
  await expect(board).toBeVisible();
});
