/** Runs the experiments behind the results file again. They were recorded on wasm, so they run on it here. */
import { EXPERIMENTS } from '../../analysis/experiments';
import type { Figures } from '../../analysis/experiments/experiment';
import { memoryMemo } from '../../analysis/experiments/memory';
import { someBackend } from '../backend';

const memo = memoryMemo();

export async function measure(experiment: string, arm: string, seed: number): Promise<Figures> {
  await someBackend();
  return EXPERIMENTS[experiment][arm](seed, memo);
}
