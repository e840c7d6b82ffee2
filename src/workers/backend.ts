import plain from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import simd from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threaded from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import { startBackend } from '../training/backend';
import type { Backend } from '../training/backendNames';

let started: Promise<Backend> | undefined;

/** Starts tfjs in this worker, with the wasm files that the build ships. */
export function startWorkerBackend(choice: Backend['name']): Promise<Backend> {
  return (started = startBackend(choice, {
    'tfjs-backend-wasm.wasm': plain,
    'tfjs-backend-wasm-simd.wasm': simd,
    'tfjs-backend-wasm-threaded-simd.wasm': threaded,
  }));
}

/** Starts wasm, unless this worker has a backend already. */
export function someBackend(): Promise<Backend> {
  return started ?? startWorkerBackend('wasm');
}
