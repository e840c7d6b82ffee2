/** Runs the experiments behind the results file again. They were recorded on wasm, so they run on it here. */
import { EXPERIMENTS } from '../../experiments/papers';
import type { Figures } from '../../experiments/papers/experiment';
import { memoryMemo } from '../../experiments/papers/memory';
import { someBackend } from '../backend';

const memo = memoryMemo();

export async function measure(experiment: string, arm: string, seed: number): Promise<Figures> {
  await someBackend();
  return EXPERIMENTS[experiment][arm](seed, memo);
}
