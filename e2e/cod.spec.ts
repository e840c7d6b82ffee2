import { expectAccessible } from './axe';
import { BRIEF, button, chart, expect, openLab, openTab, test, trainToEnd } from './lab';

test('a trained agent acts on an edited note, and carries its skill to other domains', async ({ page }) => {
  await openLab(page, 'cod-lake', { updates: '50', ...BRIEF });
  await trainToEnd(page);
  const board = page.getByRole('group', { name: 'Frozen agent’s board' });
  const note = page.getByRole('region', { name: 'The note for this task' });

  await test.step('it follows a true note to the goal, and a false one elsewhere', async () => {
    await openTab(page, 'Edit the note');
    const odds = async () => {
      const lines = await page
        .getByRole('region', { name: 'Its next move' })
        .getByRole('listitem')
        .allInnerTexts();
      return lines.sort().map((line) => Number(/(\d+)%/.exec(line)[1]));
    };
    await expect.poll(odds).toEqual([25, 25, 25, 25]);
    const truth = (await board.innerText()).match(/left|down|right|up/g);

    await button(note, 'Edit the note').click();
    for (const [code, direction] of truth.entries())
      await note.getByLabel('Add a claim').selectOption(`Direction ${code + 1} moves ${direction}`);
    await button(note, 'Replay from here').click();
    await expect(note.getByRole('insertion')).toHaveCount(4);
    await expect(button(page, 'Task 1: solved, note edited')).toBeVisible();
    const informed = await odds();
    expect(Math.max(...informed)).toBeGreaterThan(45);

    // Each code now claims the direction of the next, so the odds must shift by one code.
    await button(note, 'Edit the note').click();
    for (const code of truth.keys())
      await note
        .getByLabel(`Direction ${code + 1}`, { exact: true })
        .selectOption(`Direction ${code + 1} moves ${truth[(code + 1) % 4]}`);
    await button(note, 'Replay from here').click();
    await expect.poll(odds).toEqual([...informed.slice(1), informed[0]]);

    await page.getByRole('button', { name: /^Task 2/ }).click();
    await expect(note.getByRole('deletion').first()).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('button', { name: /^Task 1/ }).click();
    await button(note, 'Undo edit').click();
    await expect.poll(odds).toEqual([25, 25, 25, 25]);
  });

  await test.step('the boards of the other domains follow its play', async () => {
    await page.getByLabel('Play on').selectOption('Alchemy Hard');
    await expect(board.getByRole('img', { name: /and 0 of \d+ recipes/ })).toBeVisible();
    await page.getByRole('button', { name: /^Task 8/ }).click();
    await expect(
      board
        .getByRole('list', { name: 'The note against the truth' })
        .getByRole('img', { name: 'true' })
        .first(),
    ).toBeVisible();
    await expectAccessible(page);

    await page.getByLabel('Play on').selectOption('Terminal');
    await expect(board.getByRole('group', { name: 'Files' })).toContainText('Server, Linux');
    const command = (await page.getByText('(chosen)').innerText()).replace(' (chosen)', '');
    await button(page, 'Forward').click();
    await expect(board.getByRole('group', { name: 'Terminal' })).toContainText(command);
    await expectAccessible(page);
  });

  await test.step('the transfer table credits the gain to the note', async () => {
    await openTab(page, 'Other tasks');
    await page.getByRole('tabpanel').getByLabel('Tasks in a sequence').selectOption('4');
    await button(page, 'Evaluate').click();
    const cells = page.getByRole('row', { name: /^Alchemy Easy/ }).getByRole('cell');
    await expect(cells.filter({ hasText: '→' })).toHaveCount(4);
    const [, base, trained, emptyNote] = (await cells.allInnerTexts()).map((text) =>
      Number(text.split('→')[1]),
    );
    expect(trained).toBeGreaterThan(emptyNote + 0.1);
    expect(emptyNote).toBeGreaterThan(base + 0.1);
    await page.getByRole('radio', { name: 'Alchemy Easy' }).check();
    await expect(chart(page, 'Reward by task: Alchemy Easy').locator('.recharts-line')).toHaveCount(4);
    await expectAccessible(page);
  });
});

test('the stability experiment shows three drifts side by side', async ({ page }) => {
  await openLab(page, 'cod-alchemy', BRIEF);
  await openTab(page, 'Stale batches');
  await page.getByRole('tabpanel').getByLabel('Updates', { exact: true }).fill('4');
  await button(page, 'Train all three').click();
  await expect(page.getByRole('status', { name: 'Experiment status' })).toHaveText('Finished: 3 of 3 runs');
  await expect(chart(page, 'Mean advantage by estimator').locator('.recharts-line')).toHaveCount(3);
  const drift = async (name) =>
    Number((await page.getByRole('row', { name }).getByRole('cell').nth(1).innerText()).replace('−', '-'));
  expect(await drift(/^REC/)).toBeLessThan(-0.01);
  expect(Math.abs(await drift(/^Adaptive/))).toBeLessThan(0.005);
  await expectAccessible(page);
});
