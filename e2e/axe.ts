import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

export async function expectAccessible(page, place = 'the page', part = 'html') {
  // The lab has no frames, so axe need not open a second page to merge their results.
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ['violations'] })
    .include(part)
    .setLegacyMode()
    .analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ html, any }) => `${id}: ${html} ${any[0]?.message ?? ''}`),
  );
  expect.soft(found, place).toEqual([]);
}
