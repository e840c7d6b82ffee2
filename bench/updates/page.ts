/** The race, with the wasm files that a build ships. */
import { startWorkerBackend } from '../../src/workers/backend';

await startWorkerBackend('wasm');

export * from './race';
export * from '../language/race';
