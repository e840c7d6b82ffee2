/** Times the contenders in turn. It runs in a page and under Node alike. */
import { defaultDevice, init } from '@jax-js/jax';
import * as tf from '@tensorflow/tfjs';
import { maximum } from '../../src/core/math';
import { quantile } from '../../src/core/statistics';
import { startBackend } from '../../src/training/backend';
import * as contenders from './contenders';
import { createProblem, type Case } from './problems';

export type Contender = keyof typeof contenders;
export type Figures = Partial<Record<Contender, number>>;

export interface Heat extends Case {
  backend: 'wasm' | 'webgpu';
  contenders: Contender[];
}

export interface Result extends Heat {
  candidates: number;
  distinctRows: number;
  /** The largest difference from the lab's gradient, as a share of its largest entry. */
  disagreement: number;
  medianMs: Figures;
  /** Of tfjs tensors, so jax-js has none. */
  peakBytes: Figures;
}

/** Float32 sums over a million rows, each in its own order, and relus at their kinks. */
const TOLERANCE = 5e-3;
/** Rounds go on for this long, and the first half of them only warms the JIT. */
const HEAT_MS = 2000;
/** A heat gets up to this long to fit in five rounds. */
const SLOW_HEAT_MS = 5000;

async function prepare(
  heat: Heat,
): Promise<Pick<Result, 'candidates' | 'distinctRows'> & { updates: [Contender, contenders.Update][] }> {
  await startBackend('wasm');
  const problem = await createProblem(heat);
  await startBackend(heat.backend);
  await init(heat.backend);
  defaultDevice(heat.backend);
  const { rows, rowOf } = problem.batch.decisions;
  const distinctRows = rows.length / problem.batch.decisions.width;
  return {
    candidates: rowOf?.length ?? distinctRows,
    distinctRows,
    updates: heat.contenders.map((name) => [name, contenders[name](problem)]),
  };
}

async function time(update: contenders.Update): Promise<number> {
  const start = performance.now();
  await update();
  return performance.now() - start;
}

/** The first update of each, with its compiling. The lab goes first, so it pays for what it shares with autodiff. */
export async function warmUp(heat: Heat): Promise<Figures> {
  const figures: Figures = {};
  for (const [name, update] of (await prepare(heat)).updates) figures[name] = await time(update);
  return figures;
}

export async function race(heat: Heat): Promise<Result> {
  const { updates, ...sizes } = await prepare(heat);
  // Otherwise the profiler reads every kernel's output back.
  tf.env().set('CHECK_COMPUTATION_FOR_ERRORS', false);
  const peakBytes: Figures = {};
  const gradients: Float32Array[] = [];
  for (const [name, update] of updates) {
    const profile = await tf.profile(async () => void gradients.push(await update()));
    if (name !== 'jax') peakBytes[name] = profile.peakBytes;
  }
  const [own, ...others] = gradients;
  const gaps = others.map((other) => maximum(other.map((value, index) => Math.abs(value - own[index]))));
  const disagreement = maximum(gaps, 0) / maximum(own.map(Math.abs));
  if (!(disagreement < TOLERANCE))
    throw new Error(`The gradients differ by ${disagreement} on ${JSON.stringify(heat)}.`);

  const rounds: number[][] = [];
  const startedAt = performance.now();
  while (performance.now() - startedAt < (rounds.length < 5 ? SLOW_HEAT_MS : HEAT_MS)) {
    const round: number[] = [];
    for (const [, update] of updates) round.push(await time(update));
    rounds.push(round);
  }
  const warm = rounds.slice(Math.floor(rounds.length / 2));
  const medians = updates.map(([name], index) => [
    name,
    quantile(
      warm.map((round) => round[index]),
      0.5,
    ),
  ]);
  return { ...heat, ...sizes, disagreement, peakBytes, medianMs: Object.fromEntries(medians) };
}

export async function adapterInfo(): Promise<{ name: string; software: boolean } | undefined> {
  const info = (await navigator.gpu?.requestAdapter())?.info;
  return info && { name: `${info.vendor} ${info.architecture}`, software: info.isFallbackAdapter };
}
