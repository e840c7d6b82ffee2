import { expectAccessible } from './axe';
import { button, expect, test } from './lab';
import { openAs } from './llm';

const transcript = (page) => page.getByRole('log', { name: 'Transcript' });
const result = (page) => page.getByRole('region', { name: 'Your result' });

/** With seed 1 the secret is 245. A link that differs from the last, here in `updates`, begins a new run. */
async function playNumbers(page, updates) {
  await openAs(page, 'You', 't3-numbers', { seed: '1', updates });
  await button(page, 'Play').click();
}

/** The rule orders an answer after the guess 123. */
async function reachLastTurn(page) {
  await button(page, '123').click();
  await expect(transcript(page)).toContainText('give your answer now');
}

test("a person's clicks and keys play the turn that they meant", async ({ page }) => {
  await test.step('on the last turn, a ready reply is an answer', async () => {
    await playNumbers(page, 1);
    await reachLastTurn(page);
    await expect(button(page, 'Ask')).toHaveCount(0);
    await expectAccessible(page);
    await button(page, '245').click();
    await expect(result(page)).toContainText('Your reward is 1.00');
  });

  await test.step('on the last turn, Enter sends an answer', async () => {
    await playNumbers(page, 2);
    await reachLastTurn(page);
    await page.keyboard.type('245\n');
    await expect(result(page)).toContainText('Your reward is 1.00');
  });

  await test.step('digits that are typed at the start go to the box, and play nothing', async () => {
    await playNumbers(page, 3);
    await expect(transcript(page)).toContainText('Turn 1 of');
    await page.keyboard.type('245');
    await expect(page.getByLabel('Your reply')).toHaveValue('245');
    await page.keyboard.press('Control+Enter');
    await expect(result(page)).toContainText('Your reward is 1.00');
  });

  await test.step('on the lake, a typed digit is that direction, and a double click is one move', async () => {
    await openAs(page, 'You', 'cod-lake', { seed: '1' });
    await button(page, 'Play').click();
    await page.getByLabel('Your reply').fill('2');
    await page.keyboard.press('Enter');
    await expect(transcript(page)).toContainText(/Step 2 of 8\. Direction 2 (moved|did not move) you/);
    // The next turn arrives between the two clicks.
    await button(page, 'Direction 1').hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await expect(transcript(page)).toContainText('Step 3 of 8');
    }
    await page.keyboard.press('2');
    await expect(transcript(page)).toContainText('Step 4 of 8. Direction 2');
  });
});
