import { measureCuts, probeFrozenPolicy } from '../../experiments/beliefs/probe';
import { startWorkerBackend } from '../backend';

/** Its batches are small, so wasm suits it on any device. */
export const probe: typeof probeFrozenPolicy = async (setup, policy) => {
  await startWorkerBackend('wasm');
  return probeFrozenPolicy(setup, policy);
};

export const cuts: typeof measureCuts = async (setup) => {
  await startWorkerBackend('wasm');
  return measureCuts(setup);
};
