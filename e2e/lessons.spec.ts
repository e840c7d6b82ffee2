import { readdirSync, readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { parse, stringify } from 'yaml';
import { expectAccessible } from './axe';
import { expectExplained, explanation } from './explanation';
import { button, downloaded, enter, expect, freshPage, status, test } from './lab';

const FOLDER = 'src/ui/pages/lessons/course';
const sourceOf = (name) => readFileSync(`${FOLDER}/${name}.yaml`, 'utf8');
const NAMES = readdirSync(FOLDER).flatMap(
  (file) => /^(?!template|three-papers)(.*)\.yaml$/.exec(file)?.[1] ?? [],
);

const progress = (page) => page.getByRole('status', { name: 'Experiment status' });
const runButton = (page) => page.getByRole('button', { name: /^(Run|Show the answer)$/ });

/** Predicts the first option, and starts a short run. */
async function start(page, updates = 3) {
  await expect(runButton(page)).toBeDisabled();
  await page.getByRole('radio').first().check();
  if (await page.getByLabel('Updates', { exact: true }).count()) await enter(page, 'Updates', updates);
  if (await page.getByLabel('Seeds', { exact: true }).count()) await enter(page, 'Seeds', 2);
  await runButton(page).click();
}

async function choose(page, item) {
  await button(page, 'Lesson menu').click();
  await page.getByRole('menuitem', { name: item }).click();
}

const upload = (page, text) =>
  page
    .getByLabel('Lesson file')
    .setInputFiles({ name: 'mine.yaml', mimeType: 'text/plain', buffer: Buffer.from(text) });

/** The step with short runs. Its page has no control for the size of an evaluation, which is most of their cost. */
function shortened(step) {
  if (!step.preset) return step;
  const updates = step.view === 'frozen-cuts' ? 10 : 3;
  const settings = { ...step.settings, updates, 'evaluation.rollouts': 20 };
  return { ...step, settings, seeds: Math.min(2, step.seeds ?? 1) };
}

const lessonOf = (name) => parse(sourceOf(name), { merge: true, schema: 'failsafe' });

async function finishLesson(page, name) {
  const lesson = lessonOf(name);
  const { steps } = lesson;
  await page.goto(`#/lessons/${name}`);
  await expect(page).toHaveURL(new RegExp(`#/lessons/${name}/1$`));
  await expect(page.getByRole('heading', { name: steps[0].title })).toBeVisible();

  const title = `A short copy (${name})`;
  await page.goto('#/lessons');
  await upload(page, stringify({ ...lesson, title, steps: steps.map(shortened) }));
  for (const [index, step] of steps.entries()) {
    const { view } = step;
    await expect(page.getByText(`step ${index + 1} of ${steps.length}`)).toBeVisible();
    await expect(page).toHaveURL(new RegExp(`#/lessons/.+/${index + 1}(\\?|$)`));
    await expect(runButton(page)).toBeDisabled();
    await page.getByRole('radio').first().check();
    await runButton(page).click();
    if (view === 'scorecard') {
      await page.getByLabel('Batches').selectOption('8');
      await button(page, 'Rank the estimators').click();
    }
    await expectExplained(page, step);
    if (view === 'sample-behaviours')
      await expect(page.getByRole('table', { name: 'Behaviours' }).getByRole('row').nth(1)).toContainText(
        'roughly',
      );
    await button(page, index + 1 < steps.length ? 'Next step' : 'Finish the lesson').click();
  }
  await expect(page.getByRole('link', { name: title })).toContainText('Finished');
}

const trainsLanguageModel = (name) => lessonOf(name).steps.some(({ preset }) => preset?.startsWith('lm-'));

for (const [kind, names] of [
  ['with', NAMES.filter(trainsLanguageModel)],
  ['without', NAMES.filter((name) => !trainsLanguageModel(name))],
]) {
  test(`every lesson ${kind} the language model can be finished`, async ({ page }) => {
    test.slow();
    expect(names).not.toEqual([]);
    for (const name of names) await test.step(name, () => finishLesson(page, name));
  });
}

test('a lesson keeps its place, its runs and its prediction, and hands in its answers', async ({ page }) => {
  await page.goto('#/lessons/notes/2');
  await start(page, 6);
  await expect(progress(page)).toContainText('Running');
  await page.waitForTimeout(200);
  await page.reload();
  await expect(progress(page)).toContainText('Stopped');
  await button(page, 'Continue').click();
  await expect(progress(page)).toContainText('Finished');
  await page.getByLabel(/^Which comparison/).fill('=The fair one');
  const said = await explanation(page).innerText();

  // The text's figure is the table's.
  const score = await page.getByRole('row', { name: 'CoD' }).getByRole('cell').first().textContent();
  expect(Number(/CoD ends at ([\d.]+)/.exec(said)[1])).toBeCloseTo(parseFloat(score), 1.9);

  const isAsLeft = async () => {
    await expect(explanation(page)).toHaveText(said, { useInnerText: true });
    await expect(page.getByRole('radio').first()).toBeChecked();
    await expect(page.getByRole('radio').last()).toBeDisabled();
    await expect(page.getByLabel('Updates', { exact: true })).toHaveValue('6');
    await expect(page.getByLabel(/^Which comparison/)).toHaveValue('=The fair one');
  };
  await page.reload();
  await isAsLeft();
  await button(page, 'Previous step').click();
  await expect(runButton(page)).toBeDisabled();
  await page.getByRole('link', { name: 'Step 2, done' }).click();
  await isAsLeft();
  await page.getByRole('link', { name: 'Open this setup in the Lab' }).click();
  await expect(status(page)).toHaveText('Ready');
  await page.goBack();
  await isAsLeft();
  await page.goto('#/lessons/notes');
  await isAsLeft();

  const file = await downloaded(page, () => choose(page, 'Download my answers'));
  expect(Papa.parse(file.toString(), { header: true }).data).toMatchObject([
    {
      step: '2',
      prediction: 'CoD',
      'settings changed': 'updates=6 seeds=2',
      'written answer': "'=The fair one",
    },
  ]);

  await choose(page, 'Start the lesson again');
  await button(page, 'Erase them').click();
  await page.getByRole('link', { name: 'Step 2', exact: true }).click();
  await page.reload();
  await expect(runButton(page)).toBeDisabled();
  await expect(explanation(page)).toHaveCount(0);
});

test("a teacher's own file is refused while broken, stays text, and travels in its link", async ({
  page,
  browser,
}) => {
  await page.goto('#/lessons');
  const example = (await downloaded(page, () => button(page, 'Download an example').click())).toString();
  await upload(page, example.replace('preset: probe-locks', 'preset: locks'));
  await expect(page.getByRole('alert')).toContainText('Step 1, preset: There is no preset "locks".');

  const markup = '<img src=x onerror=alert(1)> **agent**';
  await upload(page, example.replace('The agent opens', markup));
  await expect(page.getByText(markup)).toBeVisible();
  await start(page);
  await expect(explanation(page)).toContainText(/Large steps reached a reward of \d\.\d\d/);
  await expect(explanation(page)).toBeFocused();
  await button(page, 'Next step').click();
  await choose(page, 'Share or embed this step');
  const link = await page.getByLabel('Link for a slide').inputValue();
  await page.goto('#/lessons');
  await page.reload();
  await expect(page.getByRole('link', { name: 'How large a step?' })).toContainText('1 done');

  const slide = await freshPage(browser);
  await slide.goto(link);
  await start(slide);
  await expect(explanation(slide)).toContainText('Not as you predicted. The answer is “Nothing”.');
  await expect(slide.getByRole('banner')).toHaveCount(0);
  await expectAccessible(slide, 'An embedded step');
  await slide.goto(link.slice(0, -40));
  await expect(slide.getByRole('alert')).toContainText('damaged or cut short');
  await slide.close();
});

test("two tabs keep each other's finished lessons, and those of the first release", async ({
  page,
  context,
}) => {
  const tabs = [page, await context.newPage()];
  await page.goto('#/lessons');
  await page.evaluate(() =>
    localStorage.setItem('credit-lab-lessons', '{"state":{"drift":true},"version":0}'),
  );
  for (const tab of tabs) await tab.goto(page.url());
  for (const [index, tab] of tabs.entries()) {
    await upload(
      tab,
      `title: Quiz ${index}
steps: [{ title: A, text: B, question: C, options: { a: A, b: B }, answer: a, explanation: D }]`,
    );
    await start(tab);
  }
  for (const tab of tabs) await button(tab, 'Finish the lesson').click();
  await page.reload();
  await expect(page.getByRole('link', { name: 'Finished' })).toHaveText([/drifts/, /Quiz/, /Quiz/]);
});

test('a term opens its entry in place, and leads to the glossary', async ({ page }) => {
  await page.goto('#/lessons/advantage/3');
  await button(page, 'baseline').first().click();
  await expect(page.getByRole('dialog')).toContainText('The return that was to be expected');
  await page.keyboard.press('Escape');
  await expect(button(page, 'baseline').first()).toBeFocused();
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Open the glossary' }).click();
  await expect(page.locator('dl [aria-current] dt')).toHaveText('Baseline');
  await page.getByLabel('Search the glossary').fill('position 0');
  await expect(page.getByRole('term')).toHaveText(['Task sequence']);
  await page.goto('#/lessons/advantage/9');
  await expect(page.getByRole('alert')).toContainText('has no step 9');
});
