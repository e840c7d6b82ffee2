/** Times one gradient of the language model. It runs in a page and under Node alike. */
import { defaultDevice, init } from '@jax-js/jax';
import * as tf from '@tensorflow/tfjs';
import { maximum, minimum, range } from '../../src/core/math';
import { quantile } from '../../src/core/statistics';
import { startBackend } from '../../src/training/backend';
import { countUpdate, type Counted } from './count';
import { jaxGradient } from './jax';
import { denseProblem, labGradient, playedProblem, type Gradient } from './problems';

export interface Row {
  batch: string;
  tokens: number;
  labMs: number;
  /** The faster of its two embeddings. */
  jaxMs?: number;
  peakBytes: number;
  /** As a share of the gradient's largest entry. */
  disagreement: number;
}

export async function countOnWebGpu(): Promise<Counted> {
  await startBackend('webgpu');
  return countUpdate();
}

const ROUNDS = 5;
const TOLERANCE = 5e-3;

async function time(gradient: Gradient): Promise<number> {
  const start = performance.now();
  await gradient();
  return performance.now() - start;
}

/** After a first round that compiles, all the contenders take turns, so that they meet the same noise. */
export async function raceLanguage(backend: 'wasm' | 'webgpu'): Promise<Row[]> {
  await startBackend('wasm');
  const heats = [
    { batch: 'dense', problem: await denseProblem(1), withJax: true },
    { batch: 'dense, 10×', problem: await denseProblem(10), withJax: false },
    { batch: 'lm-cod-lake', problem: await playedProblem(), withJax: true },
  ];
  await startBackend(backend);
  await init(backend);
  defaultDevice(backend);
  // Otherwise the profiler reads every kernel's output back.
  tf.env().set('CHECK_COMPUTATION_FOR_ERRORS', false);

  const rows: Row[] = [];
  const contenders = heats.map(({ problem, withJax }) => [
    labGradient(problem),
    ...(withJax ? [true, false].map((gathers) => jaxGradient(problem, gathers)) : []),
  ]);
  for (const [index, [lab, ...rivals]] of contenders.entries()) {
    const { batch, problem } = heats[index];
    const { peakBytes } = await tf.profile(async () => void (await lab()));
    const own = await lab();
    let disagreement = 0;
    for (const rival of rivals) {
      const gaps = (await rival()).map((value, at) => Math.abs(value - own[at]));
      disagreement = Math.max(disagreement, maximum(gaps) / maximum(own.map(Math.abs)));
    }
    if (!(disagreement < TOLERANCE)) throw new Error(`The gradients differ by ${disagreement} on ${batch}.`);
    rows.push({
      batch,
      tokens: problem.minibatch.decisions.tokens.length,
      labMs: NaN,
      peakBytes,
      disagreement,
    });
  }
  const times = contenders.map((gradients) => gradients.map((): number[] => []));
  for (const heat of range(ROUNDS).flatMap(() => range(heats.length)))
    for (const [index, gradient] of contenders[heat].entries()) times[heat][index].push(await time(gradient));
  return rows.map((row, heat) => {
    const [labMs, ...rivals] = times[heat].map((own) => quantile(own, 0.5));
    return { ...row, labMs, jaxMs: rivals.length > 0 ? minimum(rivals) : undefined };
  });
}
