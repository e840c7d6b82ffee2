import { maximum } from '../../src/core/math';
import { figure, megabytes, printTable, times } from '../tables';
import type { Racer } from '../updates';
import type * as Race from './race';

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
