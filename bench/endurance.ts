/** One long run in the production page. The site must be cross-origin isolated, for the memory measurement. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { mean } from '../src/core/math';
import { newVisit, trainButton, untilStatus } from './production';
import { megabytes, printTable } from './tables';

const SAMPLES = 20;
/** The first quarter of the run, in which the bounded history fills and the JIT settles. */
const WARM_UP = SAMPLES / 4;

interface Engine {
  tensors: number;
  wasmBytes?: number;
}

const READ_ENGINE = `globalThis._tfengine && {
  tensors: _tfengine.state.numTensors,
  wasmBytes: _tfengine.registry.wasm?.wasm.HEAPU8.length,
}`;

interface Sample extends Engine {
  update: string;
  bytes: number;
}

async function sample(page: Page): Promise<Sample> {
  const engines = await Promise.all(
    page.workers().map((worker) => worker.evaluate<Engine | undefined>(READ_ENGINE)),
  );
  const engine = engines.find(Boolean);
  if (!engine) throw new Error('No worker of the page runs tfjs.');
  const status = await page.getByRole('status', { name: 'Run status' }).innerText();
  if (status !== 'Training') throw new Error(`The run is no longer training: ${status}.`);
  return {
    update: /\d+/.exec(await page.getByText(/^update \d+\//).innerText())![0],
    ...engine,
    // After a full collection, over the page and all its workers. It leaves out wasm memory.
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
  const sizes = new Set(samples.map(({ wasmBytes }) => megabytes(wasmBytes)));
  console.log(`Sizes of wasm memory seen: ${[...sizes].join(', ')}.\n`);
}
