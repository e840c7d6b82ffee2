/** Holds what a lesson says after a run against its file, and against itself. */
import { expect } from './lab';

export const explanation = (page) => page.getByRole('region', { name: 'Explanation' });

const oneLine = (text) => text.replace(/\s+/g, ' ').trim();
const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const NUMBER = '[+−]?\\d[\\d.,]*%?';

/** A paragraph of the file, word for word, with a figure in each {{ }}. */
function patternOf(paragraph) {
  const pieces = oneLine(paragraph).split(/\{\{.*?\}\}/);
  return new RegExp(`^${pieces.map(literal).join(`${NUMBER}(?: ± ${NUMBER})?`)}$`);
}

/** The option that the stated reason supports. */
function supportedBy(reason) {
  expect(reason).toMatch(/\d.* Here a gap matters from/);
  return /(?:\d%?|which is) (higher|lower) than /.exec(reason)?.[1] ?? 'same';
}

/** For a step of the file, whose first option was predicted. */
export async function expectExplained(page, step) {
  await expect(explanation(page)).toBeVisible({ timeout: 170_000 });
  const [verdict, ...said] = (await explanation(page).getByRole('paragraph').allTextContents()).map(oneLine);
  const answer = step.test ? supportedBy(said.shift()) : step.answer;
  const prediction = await page.getByRole('radio').first().getAttribute('value');
  expect(verdict).toBe(
    answer in step.options
      ? `${answer === prediction ? 'As' : 'Not as'} you predicted. The answer is “${oneLine(step.options[answer])}”.`
      : 'This run bears out none of the options.',
  );
  const paragraphs = [step.explanation, step.when?.[answer] ?? []].flat();
  expect(said.slice(0, paragraphs.length)).toEqual(
    paragraphs.map((paragraph) => expect.stringMatching(patternOf(paragraph))),
  );
}
