import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';

const AXE = readFileSync('node_modules/axe-core/axe.min.js', 'utf8');

/** Runs in the page. Only the violations leave it, as the whole report is slow to copy. */
async function violationsIn(part) {
  const { violations } = await window.axe.run(part, { resultTypes: ['violations'] });
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ html, any }) => `${id}: ${html} ${any[0]?.message ?? ''}`),
  );
}

export async function expectAccessible(page, place = 'the page', part = 'html') {
  // Loading axe costs as much as running it, so each document loads it once.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  expect.soft(await page.evaluate(violationsIn, part), place).toEqual([]);
}
