/** What `llm.spec.ts` takes from the engine. It is one module, so that the engine loads once. */
export { ENVIRONMENTS } from '../src/envs/registry';
export { presetConfig } from '../src/training/presets';
export { NOTE, solutions, winner } from '../test/llm/winner';
