/** Opens a log in the production build. Memory is read from /proc, so it needs Linux. */
import { readFileSync } from 'node:fs';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '../../scripts/browser.js';
import { maximum, sum } from '../../src/core/math';

/** Milliseconds from entering a filter to the frame that shows its counts. */
function filtering(page: Page, filter: string): Promise<number> {
  return page.evaluate(`new Promise((done) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => done(performance.now() - start));
    }).observe(document.querySelector('[aria-label="Contents"]'), { subtree: true, characterData: true, childList: true });
    location.hash = '#/inspect?filter=${encodeURIComponent(filter)}';
  })`);
}

export async function inPage(
  address: string,
  folder: string,
  rollouts: number,
): Promise<Record<string, number>> {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: 'block' });
    page.setDefaultTimeout(600_000);
    const session = await browser.newBrowserCDPSession();
    await page.goto(`${address}#/inspect`);
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('button', { name: 'Choose a folder' }).click(),
    ]);
    const start = performance.now();
    const until = async (selector: string): Promise<number> => {
      await page.locator(selector).waitFor();
      return (performance.now() - start) / 1000;
    };
    await chooser.setFiles(folder);
    const first = await until('[aria-label="Credit map A"]');
    const opened = await until(
      `[aria-label="Contents"]:has-text("${rollouts.toLocaleString('en')} rollouts")`,
    );
    const explained = await until('[aria-label="Diagnosis"][aria-busy="false"]');
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const peaks = processInfo
      .filter(({ type }) => type === 'renderer')
      .map(({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))![1]) / 1000);
    const times: number[] = [];
    for (const filter of ['repo=a', 'reward<0.5 turns>4', '-repo=b step>=10']) {
      times.push(await filtering(page, filter));
      await until('[aria-label="Diagnosis"][aria-busy="false"]');
    }
    return {
      'Page: first view (s)': first,
      'Page: all read and scored (s)': opened,
      'Page: with changes and behaviours (s)': explained,
      'Page: peak memory of its largest process (MB)': maximum(peaks),
      'Page: a filter on fields, mean (ms)': sum(times) / times.length,
    };
  } finally {
    await browser.close();
  }
}
