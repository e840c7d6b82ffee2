import { expect as plainExpect } from '@playwright/test';

/** Given one text or none, these cannot pass while the element is missing. */
const NEED_AN_ELEMENT = ['toBeVisible', 'toBeAttached', 'toBeInViewport', 'toHaveText', 'toContainText'];

/**
 * Playwright's `expect`, but it first waits for the element. On each try that finds none, Playwright
 * describes the whole page for its report, which costs more than drawing it.
 */
function expectOnceThere(target, message) {
  const matchers = plainExpect(target, message);
  return new Proxy(matchers, {
    get: (_, name) =>
      NEED_AN_ELEMENT.includes(name)
        ? async (...args) => {
            if (!Array.isArray(args[0]))
              await target.first().waitFor({ state: 'attached', timeout: args.at(-1)?.timeout });
            await matchers[name](...args);
          }
        : matchers[name],
  });
}

export const expect = new Proxy(plainExpect, { apply: (_, __, args) => expectOnceThere(...args) });
