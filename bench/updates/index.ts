/** Which heats to run, and their tables. */
import { figure, megabytes, printTable, times } from '../tables';
import type * as Race from './race';
import type { Contender, Figures, Heat, Result } from './race';

export type Racer = Pick<typeof Race, 'race' | 'warmUp' | 'adapterInfo'>;

const BATCHES = ['dense', 'cod-lake'];
const SIZES = [1, 10, 100];
const WIDTHS = [32, 256];

/** The most work, as size × hidden / 32, that a contender gets. Above it a heat takes minutes or outgrows memory. */
function mostWork(contender: Contender, software: boolean, full: boolean): number {
  if (contender === 'autodiff') return software ? (full ? 10 : 1) : full ? 100 : 10;
  if (software) return full ? 100 : 10;
  // At 800, jax-js asks for more than the 4 GB that wasm can address.
  return contender === 'jax' ? 100 : 800;
}

function heatsOn(backend: Heat['backend'], software: boolean, full: boolean): Heat[] {
  const cases = BATCHES.flatMap((batch) =>
    WIDTHS.flatMap((hidden) => SIZES.map((size) => ({ batch, hidden, size }))),
  );
  return [...cases, { batch: 'spader-search', hidden: 32, size: 1 }]
    .map((chosen) => {
      const entrants: Contender[] =
        chosen.batch === 'dense' ? ['lab', 'autodiff', 'jax'] : ['lab', 'compacted', 'autodiff', 'jax'];
      const work = (chosen.size * chosen.hidden) / 32;
      return {
        ...chosen,
        backend,
        contenders: entrants.filter((name) => work <= mostWork(name, software, full)),
      };
    })
    .filter((heat) => heat.contenders.length > 0);
}

function printResults(label: string, warmUp: Figures, results: Result[]): void {
  const caseCells = ({ batch, hidden, size }: Result): string[] => [batch, `${hidden}`, `${size}×`];
  const caseHeader = ['Batch', 'Hidden', 'Size'];
  printTable(
    `One update on ${label}, same batch`,
    [
      ...caseHeader,
      'Lab, ms',
      'tfjs autodiff, ms',
      'jax-js, ms',
      'Speed against jax-js',
      'Time against a tenth',
      'Peak tensors',
      'Memory against a tenth',
    ],
    [
      ...results.map((result) => {
        const { medianMs, peakBytes, batch, hidden, size } = result;
        const tenth = results.find(
          (other) => other.batch === batch && other.hidden === hidden && other.size * 10 === size,
        );
        return [
          ...caseCells(result),
          ...[medianMs.lab, medianMs.autodiff, medianMs.jax].map((time) => figure(time)),
          times(medianMs.jax, medianMs.lab),
          times(medianMs.lab, tenth?.medianMs.lab),
          megabytes(peakBytes.lab),
          times(peakBytes.lab, tenth?.peakBytes.lab),
        ];
      }),
      [
        'first update',
        '32',
        '1×',
        ...[warmUp.lab, warmUp.autodiff, warmUp.jax].map((time) => figure(time)),
        times(warmUp.jax, warmUp.lab),
        '–',
        '–',
        '–',
      ],
    ],
  );
  printTable(
    `Compaction on ${label}`,
    [...caseHeader, 'Candidates', 'Distinct rows', 'Lab, ms', 'Gain', 'Speed against jax-js', 'Peak tensors'],
    results
      .filter((result) => result.medianMs.compacted !== undefined)
      .map((result) => [
        ...caseCells(result),
        ...[result.candidates, result.distinctRows].map((count) => count.toLocaleString('en')),
        figure(result.medianMs.compacted),
        times(result.medianMs.lab, result.medianMs.compacted),
        times(result.medianMs.jax, result.medianMs.compacted),
        megabytes(result.peakBytes.compacted),
      ]),
  );
  const worst = Math.max(...results.map((result) => result.disagreement));
  console.log(`The gradients differed by at most ${worst.toExponential(0)} of their largest entry.\n`);
}

export async function benchUpdates(backend: Heat['backend'], racer: Racer, full: boolean): Promise<void> {
  const adapter = backend === 'webgpu' ? await racer.adapterInfo() : { name: '', software: false };
  if (!adapter) return console.log('There is no WebGPU adapter here, so its heats are left out.\n');
  const label =
    backend === 'wasm' ? 'wasm' : `WebGPU (${adapter.name}${adapter.software ? ', software' : ''})`;
  const heats = heatsOn(backend, adapter.software, full);
  const warmUp = await racer.warmUp(heats[0]);
  const results: Result[] = [];
  for (const heat of heats) {
    console.error(`${backend}: ${heat.batch}, hidden ${heat.hidden}, ${heat.size}×`);
    results.push(await racer.race(heat));
  }
  printResults(label, warmUp, results);
}
