/**
 * How Inspect copes with large logs, on the production build in Chromium: `npm run build`, then
 * `npx tsx bench/import.ts`. Memory is read from /proc, so it needs Linux.
 */
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '../scripts/browser.js';
import { printTable } from '../src/cli/output';
import { maximum, range, sum } from '../src/core/math';
import { Rng } from '../src/core/rng';
import { quantile } from '../src/core/statistics';
import { serveFolder } from './inPage';

const WORDS =
  'the of search result answer tool call value because so first next try "quoted" naïve → 42'.split(' ');
/** Each gives other numbers than the one before it, so that the map changes. */
const RESCORES = ['spa', 'rloo', 'gae', 'grpo', 'dr-grpo'];

/** A chat log: groups of 8 rollouts of 2 to 12 turns, about 6 kB each, and 64 groups to a step. */
function writeLog(path: string, megabytes: number): void {
  const rng = new Rng(1);
  const say = (role: string, words: number): object => ({
    role,
    content: range(rng.integer(words / 2, 1.5 * words))
      .map(() => rng.pick(WORDS))
      .join(' '),
  });
  for (let bytes = 0, group = 0; bytes < megabytes * 1e6; group++) {
    const lines = range(8).map(() => {
      const messages = range(rng.integer(2, 12)).flatMap(() => [say('user', 80), say('assistant', 60)]);
      return `${JSON.stringify({ step: Math.floor(group / 64), group, reward: Number(rng.chance(0.4)), messages })}\n`;
    });
    appendFileSync(path, lines.join(''));
    bytes += Buffer.byteLength(lines.join(''));
  }
}

/** Milliseconds from choosing an estimator to the frame that shows its numbers. */
function rescore(page: Page, estimator: string): Promise<number> {
  return page.evaluate(`new Promise((done) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(document.querySelector('[aria-label="Credit map A"]'), { subtree: true, attributeFilter: ['title'] });
    const select = document.querySelector('[aria-label="Credit A"]');
    select.value = '${estimator}';
    select.dispatchEvent(new Event('change', { bubbles: true }));
  })`);
}

async function measure(address: string, path: string): Promise<Record<string, number>> {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: 'block' });
    page.setDefaultTimeout(600_000);
    const session = await browser.newBrowserCDPSession();
    const usage = async (): Promise<{ cpu: number; peak: number }> => {
      const { processInfo } = await session.send('SystemInfo.getProcessInfo');
      const renderers = processInfo.filter(({ type }) => type === 'renderer');
      const peakOf = (id: number): number =>
        Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))![1]) / 1000;
      return {
        cpu: sum(renderers.map(({ cpuTime }) => cpuTime)),
        peak: sum(renderers.map(({ id }) => peakOf(id))),
      };
    };
    await page.goto(`${address}#/inspect`);
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('button', { name: 'Choose files' }).click(),
    ]);
    await page.evaluate(`tasks = [0];
      new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' })`);

    const before = await usage();
    const start = performance.now();
    await chooser.setFiles(path);
    await page.locator('[aria-label="Credit map A"]').waitFor();
    const seconds = (performance.now() - start) / 1000;
    const after = await usage();
    const longest = maximum(await page.evaluate<number[]>('tasks'));

    const times: number[] = [];
    for (const estimator of [...RESCORES, ...RESCORES]) {
      times.push(await rescore(page, estimator));
      // Long enough for the whole log's diagnosis to have started again, so that it competes.
      await page.waitForTimeout(300);
    }
    return {
      'open (s)': seconds,
      'open (CPU s)': after.cpu - before.cpu,
      'peak memory added (MB)': after.peak - before.peak,
      'longest task on the page (ms)': longest,
      're-score, median (ms)': quantile(times, 0.5),
      're-score, slowest (ms)': maximum(times),
    };
  } finally {
    await browser.close();
  }
}

const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
try {
  const address = await serveFolder('dist/site');
  const results: Record<string, number>[] = [];
  for (const megabytes of [10, 100]) {
    const path = join(folder, `${megabytes}-megabytes.jsonl`);
    writeLog(path, megabytes);
    results.push(await measure(address, path));
  }
  const [small, large] = results;
  const rows = Object.keys(small).map((name) => [
    name,
    ...[small[name], large[name], large[name] / small[name]].map((value) => value.toFixed(1)),
  ]);
  printTable([['', '10 MB', '100 MB', 'ratio'], ...rows]);
} finally {
  rmSync(folder, { recursive: true });
}
