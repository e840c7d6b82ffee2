import type { Browser } from '@playwright/test';
import { maximum } from '../../src/core/math';
import { BASES } from '../../src/policies/language/bases';
import type { Base } from '../../src/policies/language/bases/base';
import { presetConfig, PRESETS } from '../../src/training/presets';
import { newVisit, trainButton, untilStatus, type Watched } from '../production';
import { figure, megabytes, printTable, times } from '../tables';
import type { Racer } from '../updates';
import type * as Race from './race';

declare const watched: Watched;

export type LanguageRacer = Pick<typeof Race, 'raceLanguage' | 'countOnWebGpu'> & Pick<Racer, 'adapterInfo'>;

export async function benchLanguageGradients(racer: LanguageRacer): Promise<void> {
  const adapter = await racer.adapterInfo();
  for (const backend of adapter ? (['wasm', 'webgpu'] as const) : (['wasm'] as const)) {
    const rows = await racer.raceLanguage(backend);
    const [one, ten] = rows;
    printTable(
      `One gradient of the language model on ${backend === 'wasm' ? 'wasm' : `WebGPU (${adapter!.name}${adapter!.software ? ', software' : ''})`}`,
      ['Batch', 'Tokens', 'Lab, ms', 'jax-js, ms', 'Speed against jax-js', 'Peak tensors'],
      rows.map(({ batch, tokens, labMs, jaxMs, peakBytes }) => [
        batch,
        tokens.toLocaleString('en'),
        figure(labMs),
        figure(jaxMs),
        times(jaxMs, labMs),
        megabytes(peakBytes),
      ]),
    );
    const worst = maximum(rows.map(({ disagreement }) => disagreement));
    console.log(
      `Ten times the tokens took ${times(ten.labMs, one.labMs)} the time and ${times(ten.peakBytes, one.peakBytes)} the memory. ` +
        `The gradients differed by at most ${worst.toExponential(0)} of their largest entry.\n`,
    );
  }
  if (!adapter) return;
  const { turns, tokens, sampling, update } = await racer.countOnWebGpu();
  printTable(
    `One update of \`lm-cod-lake\` on WebGPU, whose longest rollout has ${turns} turns and ${tokens} tokens`,
    ['Work', 'Dispatches', 'Readbacks', 'Uploads of weights'],
    Object.entries({ Sampling: sampling, 'The whole update': update }).map(([name, work]) => [
      name,
      ...Object.values(work).map(String),
    ]),
  );
}

/** The first language preset, and each whose base was given a weakness for its paper's method to mend. */
export const PAGE_PRESETS = [...PRESETS.keys()].filter((name) => {
  const base: Base = BASES[presetConfig(name).policy.base];
  return name === 'lm-cod-lake' || base.weakness;
});

export async function benchLanguagePage(browser: Browser, site: string, preset: string): Promise<void> {
  const page = await newVisit(browser);
  const openedAt = performance.now();
  await page.goto(`${site}#/lab?v=1&preset=${preset}`);
  await untilStatus(page, 'Ready');
  const readyAt = performance.now();
  await trainButton(page).click();
  await page.getByText(/update [1-9]\d*(\/| ·)/).waitFor();
  const first = performance.now() - readyAt;
  await untilStatus(page, 'Finished');
  const end = performance.now() - readyAt;
  const longest = maximum((await page.evaluate(() => watched)).longTasks, 0);
  await page.close();
  printTable(
    `\`${preset}\` in the page`,
    ['Measure', 'Result'],
    [
      ['From opening to Ready', figure((readyAt - openedAt) / 1000, ' s')],
      ['From Train to the first point', figure(first / 1000, ' s')],
      ['From Train to Finished, with the evaluation', figure(end / 1000, ' s')],
      ['Longest main-thread task while training', longest ? figure(longest, ' ms') : 'under 50 ms'],
    ],
  );
}
