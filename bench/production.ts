/** The production page, as a visitor meets it. */
import { gzipSync } from 'node:zlib';
import type { Browser, Page } from '@playwright/test';
import { maximum, sum } from '../src/core/math';
import { quantile } from '../src/core/statistics';
import type { UpdateMetrics } from '../src/training/run';
import { figure, printTable } from './tables';
import { LAKE_TARGET } from './targets';

/** What the watcher notes in the page. Times are in milliseconds since the last click. */
export interface Watched {
  updates: { at: number; metrics: UpdateMetrics }[];
  longTasks: number[];
}

declare const watched: Watched;

/** Listens in on the learner's replies, so that the page needs no hook for its benchmark. */
const WATCHER = `
  const watched = (globalThis.watched = { updates: [], longTasks: [] });
  let clickedAt = Infinity;
  addEventListener('click', (event) => (clickedAt = event.timeStamp), true);
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries())
      if (task.startTime + task.duration > clickedAt) watched.longTasks.push(task.duration);
  }).observe({ type: 'longtask' });
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener('message', ({ data }) => {
        for (const metrics of [data.value].flat().map((progress) => progress?.metrics))
          if (metrics?.update <= 200) watched.updates.push({ at: performance.now() - clickedAt, metrics });
      });
    }
  };`;

export function untilStatus(page: Page, text: string): Promise<void> {
  return page.locator('[aria-label="Run status"]', { hasText: text }).waitFor({ timeout: 120_000 });
}

export function trainButton(page: Page): ReturnType<Page['locator']> {
  return page.getByRole('button', { name: 'Train', exact: true });
}

/** A first visit: nothing is cached. */
export async function newVisit(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: 'block' });
  await page.addInitScript(WATCHER);
  return page;
}

/** Gzipped bytes of scripts: those without which there is no Train button, and all that load until Ready. */
async function scriptBytes(browser: Browser, site: string): Promise<number[]> {
  const measure = async (withWorkers: boolean): Promise<number> => {
    const page = await newVisit(browser);
    const sizes = new Map<string, Promise<number>>();
    page.on('request', (request) => {
      const url = request.url();
      if (url.endsWith('.js'))
        sizes.set(
          url,
          fetch(url).then(async (script) => gzipSync(await script.arrayBuffer()).length),
        );
    });
    // With workers that never answer, all that loads is what the page's own thread asks for.
    if (!withWorkers)
      await page.addInitScript('globalThis.Worker = class extends EventTarget { postMessage() {} }');
    await page.goto(`${site}#/lab`, { waitUntil: withWorkers ? 'load' : 'networkidle' });
    await (withWorkers ? untilStatus(page, 'Ready') : trainButton(page).waitFor());
    await page.close();
    return sum(await Promise.all(sizes.values()));
  };
  return [await measure(false), await measure(true)];
}

type Visit = Record<'ready' | 'target' | 'end' | 'task', number>;

async function trainOnce(browser: Browser, address: string): Promise<Visit> {
  const page = await newVisit(browser);
  const openedAt = performance.now();
  await page.goto(address);
  await untilStatus(page, 'Ready');
  const readyAt = performance.now();
  await trainButton(page).click();
  await untilStatus(page, 'Finished');
  const end = performance.now() - readyAt;
  const { updates, longTasks } = await page.evaluate(() => watched);
  await page.close();
  const history = updates.map(({ metrics }) => metrics);
  const reached = updates.find((_, index) => LAKE_TARGET.isMet(history.slice(0, index + 1)));
  return { ready: readyAt - openedAt, target: reached?.at ?? NaN, end, task: maximum(longTasks, 0) };
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** The thread's own processor time, in microseconds. */
  tdur?: number;
  args: { name?: string };
}

/** A task's length on the clock also counts its waits for a core, which training's workers keep busy. This does not. */
async function longestTaskWork(browser: Browser, address: string): Promise<number> {
  const page = await newVisit(browser);
  await page.goto(address);
  await untilStatus(page, 'Ready');
  // Playwright searches on the page's own thread, so that is done before the trace begins.
  const train = await trainButton(page).elementHandle();
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await train!.click();
  await untilStatus(page, 'Finished');
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  await page.close();
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
  const main = new Set(events.filter(({ args }) => args.name === 'CrRendererMain').map(threadOf));
  const tasks = events.filter((event) => event.name === 'RunTask' && main.has(threadOf(event)));
  return maximum(tasks.map(({ tdur = 0 }) => tdur)) / 1000;
}

const VISITS = 3;
const PRESETS = ['cod-lake', 'lm-cod-lake', 'lm-cod-notes', 'lm-spader-search', 'lm-t3-traps'];

const medianSeconds = (visits: Visit[], part: keyof Visit): string =>
  figure(
    quantile(
      visits.map((visit) => visit[part]),
      0.5,
    ) / 1000,
    ' s',
  );

export async function benchPage(browser: Browser, site: string): Promise<void> {
  const [usable, ready] = await scriptBytes(browser, site);
  const rows: string[][] = [];
  for (const preset of PRESETS) {
    const address = `${site}#/lab?v=1&preset=${preset}`;
    const visits: Visit[] = [];
    while (visits.length < VISITS) visits.push(await trainOnce(browser, address));
    if (preset === 'cod-lake')
      printTable(
        'The page',
        ['Measure', 'Result'],
        [
          ['Gzipped JavaScript before the page is usable', figure(usable / 1000, ' kB')],
          ['The same until Ready, with the workers and tfjs', figure(ready / 1000, ' kB')],
          ['From opening to Ready', medianSeconds(visits, 'ready')],
          [`From Train to ${LAKE_TARGET.label}`, medianSeconds(visits, 'target')],
        ],
      );
    rows.push([
      `\`${preset}\``,
      medianSeconds(visits, 'end'),
      `${visits.map(({ task }) => task || 'under 50').join(', ')} ms`,
      figure(await longestTaskWork(browser, address), ' ms'),
    ]);
  }
  printTable(
    'Training in the page',
    ['Preset', 'From Train to Finished', 'Longest main-thread task, by visit', 'In processor time, traced'],
    rows,
  );
}
