/** One long run in the production page. The site must be cross-origin isolated, for the memory measurement. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { mean, sum } from '../src/core/math';
import { newVisit, trainButton, untilStatus } from './production';
import { megabytes, printTable } from './tables';

const SAMPLES = 20;
/** The first quarter of the run, in which the bounded history fills and the JIT settles. */
const WARM_UP = SAMPLES / 4;

interface Sample {
  update: string;
  tensors: number;
  bytes: number;
}

async function sample(page: Page): Promise<Sample> {
  const counts = page
    .workers()
    .map((worker) => worker.evaluate<number | undefined>('globalThis._tfengine?.state.numTensors'));
  const tensors = (await Promise.all(counts)).filter((count) => count !== undefined);
  if (tensors.length === 0) throw new Error('No worker of the page runs tfjs.');
  const status = await page.getByRole('status', { name: 'Run status' }).innerText();
  if (status !== 'Training') throw new Error(`The run is no longer training: ${status}.`);
  return {
    update: /\d+/.exec(await page.getByText(/^update \d+\//).innerText())![0],
    tensors: sum(tensors),
    // After a full collection, over the page and all its workers, with their typed arrays and wasm memory.
    bytes: await page.evaluate<number>(
      'performance.measureUserAgentSpecificMemory().then(({ bytes }) => bytes)',
    ),
  };
}

export async function benchEndurance(browser: Browser, site: string, minutes: number): Promise<void> {
  const page = await newVisit(browser);
  await page.goto(`${site}#/lab?v=1&preset=cod-lake&updates=1000000`);
  await untilStatus(page, 'Ready');
  await trainButton(page).click();
  const startedAt = performance.now();
  const minuteOf = (index: number): number => (minutes * (index + 1)) / SAMPLES;
  const samples: Sample[] = [];
  while (samples.length < SAMPLES) {
    await sleep(Math.max(0, startedAt + 60_000 * minuteOf(samples.length) - performance.now()));
    samples.push(await sample(page));
    console.error(JSON.stringify(samples.at(-1)));
  }
  await page.close();

  printTable(
    `${minutes} minutes of cod-lake`,
    ['Minute', 'Update', 'Tensors', 'Heap'],
    samples
      .map(({ update, tensors, bytes }, index) => [
        `${minuteOf(index)}`,
        update,
        `${tensors}`,
        megabytes(bytes),
      ])
      .filter((_, index) => index === 0 || (index + 1) % WARM_UP === 0),
  );
  // A single sample catches a batch in flight or not, so three are averaged at each end.
  const heap = (from: number): number => mean(samples.slice(from, from + 3).map(({ bytes }) => bytes));
  const growth = 100 * (heap(SAMPLES - 3) / heap(WARM_UP - 1) - 1);
  const counts = [...new Set(samples.map(({ tensors }) => tensors))];
  console.log(
    `After warm-up the heap changed by ${growth.toFixed(1)}%. Tensor counts seen: ${counts.join(', ')}.\n`,
  );
}
