import { expectAccessible } from './axe';
import { BRIEF, button, expect, openLab, test, trainToEnd } from './lab';

test('the board shows the notes of the base and of the trained model on the same lakes', async ({ page }) => {
  await openLab(page, 'lm-cod-notes', { updates: 16, 'optimiser.learningRate': 0.003, ...BRIEF });
  const board = page.getByRole('region', { name: 'The note before and after training' });
  const [before, after] = ['Before training', 'After update 16'].map((name) =>
    board.getByRole('region', { name }),
  );
  await expect(before.getByRole('list', { name: 'Note' })).toHaveCount(4);
  const untrained = await before.textContent();

  await trainToEnd(page);
  await expect(after.getByRole('list', { name: 'Note' })).toHaveCount(4);
  await expect(before).toHaveText(untrained);
  const trueClaims = (column) => column.getByTitle(/which is true/).count();
  expect(await trueClaims(after)).toBeGreaterThan(await trueClaims(before));
  const holes = (column) =>
    column
      .getByRole('img')
      .evaluateAll((lakes) =>
        lakes.map((lake) => [...lake.querySelectorAll('g')].map((tile) => tile.children.length)),
      );
  const lakes = await holes(before);
  expect(await holes(after)).toEqual(lakes);
  await expectAccessible(page);

  await button(board, 'Other lakes').click();
  await expect.poll(() => holes(before)).not.toEqual(lakes);
});
