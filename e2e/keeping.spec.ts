/** No work vanishes, and nothing stays on screen that is no longer true. */
import {
  BRIEF,
  button,
  currentRun,
  downloaded,
  enter,
  expect,
  openLab,
  openTab,
  startSlowly,
  status,
  test,
  trainToEnd,
} from './lab';

const field = (page, label) => page.getByLabel(label, { exact: true });
const notice = (page) => page.getByRole('banner').getByRole('alert');
const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();
const SMALL = { 'batch.groups': 2, ...BRIEF };

async function openSection(page, title) {
  const fold = button(page, 'Advanced settings');
  if ((await fold.getAttribute('aria-expanded')) !== 'true') await fold.click();
  await button(page.getByRole('region', { name: 'Setup' }), title).click();
}

test('the tabs for other tasks and for the note work during training, and outlast a change of tab', async ({
  page,
}) => {
  await openLab(page, 'cod-lake', SMALL);
  await openTab(page, 'Other tasks');
  const table = page.getByRole('table', { name: 'Transfer' });
  await expect(table.getByRole('columnheader')).toHaveText([/Reward/, 'Random play', 'Base policy']);
  await startSlowly(page);
  await expect(table.getByRole('columnheader', { name: 'Trained', exact: true })).toBeVisible();
  await field(page, 'Tasks in a sequence').selectOption('4');
  await button(page, 'Evaluate').click();
  const evaluated = await field(page, 'Weights').inputValue();

  await openTab(page, 'Edit the note');
  await button(page, 'Edit the note').click();
  await field(page, 'Add a claim').selectOption('Direction 1 moves up');
  await goTo(page, 'Compare');
  await goTo(page, 'Lab');
  await button(page, 'Replay from here').click();
  await openTab(page, 'Other tasks');
  await expect(table.getByRole('row', { name: /^Lake Easy/ }).getByText('→')).toHaveCount(4);
  await expect(field(page, 'Weights')).toHaveValue(evaluated);
  await expect(page.getByText('These are not the newest weights')).toBeVisible();
  await button(page, 'Cancel').click();

  await page.setViewportSize({ width: 390, height: 844 });
  const trained = table.locator('[data-label="Trained"]').first();
  await table
    .getByRole('rowheader')
    .first()
    .evaluate((row) => row.scrollIntoView({ block: 'center' }));
  await expect(trained).toBeInViewport({ ratio: 1 });
  await openTab(page, 'Edit the note');
  await expect(page.getByRole('insertion')).toHaveText('Direction 1 moves up');

  await page.reload();
  await openTab(page, 'Other tasks');
  await expect(table.getByRole('row', { name: /^Lake Easy/ }).getByText('→')).toHaveCount(4);
  await openTab(page, 'Edit the note');
  await expect(page.getByRole('insertion')).toHaveText('Direction 1 moves up');
  await button(page, 'Reset').click();
  await expect(button(page, 'Edit the note')).toBeVisible();
  await expect(page.getByRole('insertion')).toHaveCount(0);
});

test("a cut's reason comes on screen at the first click, and measurements outlast a change of tab and a reload", async ({
  page,
}) => {
  await openLab(page, 't3-numbers', { ...SMALL, updates: 2 });
  await trainToEnd(page);
  await openTab(page, 'Belief traps');
  await button(page, 'Freeze and measure').click();
  await openTab(page, 'True credit');
  await field(page, 'Forks per turn').selectOption('32');
  await button(page, 'Measure true credit').click();
  await openTab(page, 'Results');

  await page.evaluate(() => scrollTo(0, 0));
  await page.locator('.recharts-bar-rectangle path[name="Cut by rule"]').first().click();
  await expect(page.getByRole('note').filter({ hasText: 'Cut at turn' })).toBeInViewport({ ratio: 1 });

  for (const reloads of [true, false]) {
    await openTab(page, 'Belief traps');
    await expect(page.getByRole('status', { name: 'Frozen policy status' })).toContainText('after update 2');
    await openTab(page, 'True credit');
    await page.getByRole('tabpanel').locator('[data-cell]').first().click();
    await expect(page.getByRole('group', { name: 'True credit of the turn' })).toContainText('32 forks');
    if (reloads) await page.reload();
  }
  await field(page, 'Truncation').first().selectOption('none');
  await button(page, 'Step').click();
  await page.getByRole('tabpanel').locator('[data-cell]').first().click();
  await expect(page.getByText('This turn has not been measured yet.')).toBeVisible();
});

test('a double click is one press, and the focus outlasts a button that is disabled or removed', async ({
  page,
}) => {
  await openLab(page, 'cod-lake', SMALL);
  await page.getByLabel('Pace').selectOption('1 a second');
  await button(page, 'Train').dblclick();
  await expect(page.getByText(/update [2-9]\//)).toBeVisible();
  await button(page, 'Pause').dblclick();
  await expect(status(page)).toHaveText('Paused');
  await button(page, 'Step').press('Enter');
  await expect(status(page)).toHaveText('Paused');
  await expect(button(page, 'Step')).toBeFocused();

  await openTab(page, 'Edit the note');
  await button(page, 'Edit the note').click();
  await button(page, 'Cancel').press('Enter');
  await expect(page.getByRole('region', { name: 'The note for this task' })).toBeFocused();
  await field(page, 'Preset').selectOption('lm-cod-lake');
  await expect(field(page, 'Play on').getByRole('option')).toHaveText([
    /Lake Easy/,
    /Lake Hard/,
    /Alchemy Easy/,
    /Lake Hard, Ralph/,
  ]);
});

test('a change that cannot work is refused, and the run stays', async ({ page }) => {
  await test.step('a value that the language model cannot play is refused at its field', async () => {
    await openLab(page, 'lm-t3-numbers', SMALL);
    await button(page, 'Step').click();
    await expect(status(page)).toHaveText('Paused');
    const visits = await page.evaluate(() => history.length);
    await openSection(page, 'GuessNumbers');
    await enter(page, 'Digits', 4);
    await expect(field(page, 'Digits')).toHaveAccessibleDescription(/has no words for/);
    await expect(field(page, 'Digits')).toHaveValue('3');
    await expect(page.getByText(/update 1\//)).toBeVisible();
    expect(await page.evaluate(() => history.length)).toBe(visits);
  });

  await test.step('a change that only the learner can refuse is undone, and its field says why', async () => {
    await openLab(page, 'cod-lake', { 'batch.groups': 2048, 'batch.rollouts': 8, 'sequence.tasks': 1 });
    await openSection(page, 'Task sequence');
    await enter(page, 'Tasks in a sequence', 16);
    await expect(field(page, 'Tasks in a sequence')).toHaveAccessibleDescription(/An update could need/);
    await expect(field(page, 'Tasks in a sequence')).toHaveValue('1');
    await expect(status(page)).toHaveText('Ready');
  });

  await test.step('a setting that would end the run for nothing is refused at its field', async () => {
    await openLab(page, 'cod-alchemy', { 'batch.groups': 1, 'batch.rollouts': 64 });
    await startSlowly(page);
    await enter(page, 'Updates', 1);
    await expect(field(page, 'Updates')).toHaveAccessibleDescription(/It cannot be fewer than are done/);
    await openSection(page, 'Batch');
    await enter(page, 'Groups per update', 2000);
    await expect(field(page, 'Groups per update')).toHaveAccessibleDescription(/It must be at most \d+ here/);
    await expect(status(page)).toHaveText('Training');
    await expect(page.getByText(/^update 0\//)).toHaveCount(0);
    await button(page, 'Reset').click();
    await expect(page.locator('[aria-invalid="true"]')).toHaveCount(0);
    await expect(field(page, 'Groups per update')).toHaveValue('1');
  });
});

test('a refusal ends with its cause, and news ends by itself', async ({ page }) => {
  await page.clock.install();
  await openLab(page, 't3-numbers', { 'credit.estimator': 'grpo' });
  await openSection(page, 'Truncation');
  const afterCut = page.locator('select:has([value="bootstrap"])');
  await afterCut.selectOption('bootstrap');
  await expect(afterCut).toHaveAccessibleDescription(/without a critic/);
  await field(page, 'Credit').first().selectOption('gae');
  await expect(afterCut).not.toHaveAccessibleDescription(/without a critic/);

  await field(page, 'Preset').selectOption('cod-lake');
  await field(page, 'Environment').selectOption('circuits');
  await expect(notice(page)).toContainText('To suit this environment');
  await page.clock.fastForward(30_000);
  await expect(notice(page)).toHaveCount(0);
});

test("the user's questions outlast a reload and a visit to another preset", async ({ page }) => {
  await openLab(page, 'spader-search');
  await openTab(page, 'Questions');
  const lines = [
    { question: 'Which fruits are red?', answers: ['cherry'] },
    { text: 'The cherry is a red fruit.' },
  ];
  const buffer = Buffer.from(lines.map((line) => JSON.stringify(line)).join('\n'));
  await page
    .getByRole('tabpanel')
    .locator('[type="file"]')
    .setInputFiles({ name: 'mine.jsonl', mimeType: '', buffer });
  await expect(notice(page)).toContainText('1 that a search can find, and 0 that the small policy can name');
  await field(page, 'Preset').selectOption('cod-lake');
  await expect(notice(page)).toHaveCount(0);
  await expect(status(page)).toHaveText('Ready');

  await page.reload();
  await expect(status(page)).toHaveText('Ready');
  await field(page, 'Preset').selectOption('spader-search');
  await expect(notice(page)).toHaveText('This run uses mine.jsonl.');
  await page.reload();
  await openTab(page, 'Questions');
  const loaded = page.getByRole('status', { name: 'Loaded questions' });
  await expect(loaded).toContainText('mine.jsonl');
  await button(page, 'Back to WordNet').click();
  await field(page, 'Preset').selectOption('cod-lake');
  await field(page, 'Preset').selectOption('spader-search');
  await expect(page.getByText('The agent searches the named entities')).toBeVisible();
});

test('dialogs give the focus back, and a name, ticks and presentation mode are remembered', async ({
  page,
}) => {
  await openLab(page, 'cod-lake', SMALL);
  await button(page, 'Step').click();
  await expect(status(page)).toHaveText('Paused');
  await button(page, 'Share').click();
  await page.getByRole('checkbox', { name: 'Loss' }).check();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Share')).toBeFocused();

  await button(page, 'Runs').click();
  await button(page, 'Rename').click();
  await enter(page, 'Run name', 'Monday');
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText('Monday');
  await button(page, 'Rename').click();
  await field(page, 'Run name').fill('A slip');
  await page.keyboard.press('Escape');
  await expect(button(page, 'Rename')).toBeFocused();
  const buffer = await downloaded(page, () => button(page, 'Download').click());
  await field(page, 'Run file').setInputFiles({ name: 'run.json', mimeType: '', buffer });
  await expect(button(page, 'Runs')).toBeFocused();
  await button(page, 'Runs').click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/^Monday/, /^Monday/]);
  await button(page, 'Rename').first().click();
  await enter(page, 'Run name', 'Tuesday');
  await expect(page.getByText('Tuesday')).toBeVisible();
  await button(page.getByRole('dialog'), 'Close').click();
  expect((await currentRun(page)).name).toBe('Tuesday');

  await button(page, 'Presentation mode').click();
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('font-size', '20px');
  await button(page, 'Share').click();
  await expect(page.getByRole('checkbox', { name: 'Loss' })).toBeChecked();
});

test("Compare's form matches its results, and a double click deletes nothing", async ({ page }) => {
  const finished = () =>
    expect(page.getByRole('status', { name: 'Experiment status' })).toContainText('Finished');
  await page.goto('#/compare');
  await page.getByText('Sweep one setting').click();
  await field(page, 'Setting').selectOption('credit.lambda');
  await field(page, 'Values').fill('0.5, 7');
  await expect(page.getByRole('alert')).toHaveText(/^Value 2: “.+” must be a number from 0 to 1\.$/);
  await field(page, 'Values').fill('0.5, 1');
  await expect(page.getByRole('alert')).toContainText('has no effect, as the estimator is cod');
  await field(page, 'Setting').selectOption('lake.level');
  await field(page, 'Preset').selectOption('t3-numbers');
  await expect(field(page, 'Setting')).toHaveValue('optimiser.learningRate');
  await field(page, 'Values').fill('0.01, 0.02');
  await enter(page, 'Seeds', 2);
  await enter(page, 'Updates', 1);
  await button(page, 'Compare').click();
  await finished();

  await field(page, 'Preset').selectOption('cod-alchemy');
  await button(page, 'Compare').click();
  await button(page, 'Cancel').click();
  await page.reload();
  await expect(button(page, 'Continue')).toBeVisible();
  await expect(field(page, 'Preset')).toHaveValue('cod-alchemy');
  await button(page, 'Delete').dblclick();
  await page.getByRole('region', { name: 'Earlier comparisons' }).getByRole('button').first().click();
  await finished();
  await expect(field(page, 'Preset')).toHaveValue('t3-numbers');
  await expect(field(page, 'Updates')).toHaveValue('1');

  await page.setViewportSize({ width: 390, height: 844 });
  const row = page.getByRole('table', { name: 'Paired differences' }).getByRole('row').last();
  await row.evaluate((node) => node.scrollIntoView({ block: 'center' }));
  await expect(row.getByRole('cell').last()).toBeInViewport({ ratio: 1 });
});
