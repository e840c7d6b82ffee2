import { readFileSync } from 'node:fs';
import { expectAccessible } from './axe';
import { drop, openInspect, said } from './inspecting';
import { button, downloaded, expect, test } from './lab';

// The counts are those of test/logs/cuts.test.ts.
test('cuts are weighed on a log, a lost win opens, and a typed stall rule runs', async ({ page }) => {
  const row = (name) => page.getByRole('row', { name });
  await openInspect(page);
  await drop(page, 'stalls.jsonl', readFileSync('test/fixtures/stalls.jsonl', 'utf8'));
  await page.getByRole('tab', { name: 'Cuts' }).click();
  await expect(row(/^T3 2 /)).toContainText('8 (40%)35 (36%)793 (40%)3');
  await button(page, '3 lost: read them for T3, window 2').click();
  await expect(page.getByRole('region', { name: /^Lost win 1 of 3/ })).toContainText('It went on to win.');
  await expectAccessible(page);

  await page.getByRole('switch', { name: 'Use my own stall rule' }).check();
  const editor = page.getByRole('textbox', { name: 'Your stall rule' });
  await editor.fill('export default () => { for (;;); };');
  await expect(page.getByRole('alert')).toContainText('Is there an endless loop?');
  await expect(said(page, 'Verdict on cuts')).toBeHidden();
  await editor.fill('export default (turns) => turns.map(({ tokens }) => tokens < 15);');
  await expect(row(/^Your rule 2 /)).toContainText('9 (45%)23 (24%)589 (29%)6');

  await button(page, 'Export').click();
  const report = await downloaded(page, () => page.getByRole('menuitem', { name: /^Report/ }).click());
  expect(`${report}`).toContain('<td>Your rule</td><td>2</td><td>9 (45%)</td>');
});
