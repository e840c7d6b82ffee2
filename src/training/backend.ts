import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { InputError } from '../core/errors';
import type { Backend, BackendChoice } from './backendNames';
import { adapterName, checked, deviceLost, requestAdapter, whySlower } from './gpu';

type WasmPaths = Record<`tfjs-backend-wasm${'' | '-simd' | '-threaded-simd'}.wasm`, string>;

const NO_ADAPTER = 'No WebGPU adapter is available here.';
const FAILED = 'WebGPU failed to start.';

let onDeviceLost: (() => void) | undefined;

function currentDevice(): GPUDevice | undefined {
  return (tf.backend() as Partial<WebGPUBackend>).device;
}

export function deviceLimits(): GPUSupportedLimits | undefined {
  return currentDevice()?.limits;
}

/**
 * tfjs does not watch its device, so after a loss work may hang, and after an error it gives stale numbers.
 * Either rejects with DeviceLost here. One piece of work at a time.
 */
export function unlessDeviceLost<Result>(work: () => Promise<Result>): Promise<Result> {
  const device = currentDevice();
  if (!device) return work();
  return new Promise((resolve, reject) => {
    onDeviceLost = () => reject(deviceLost());
    checked(device, work).then(resolve, reject);
  });
}

async function startWasm(paths: WasmPaths | undefined, reason: string): Promise<Backend> {
  const { setWasmPaths } = await import('@tensorflow/tfjs-backend-wasm');
  if (!(('wasm' as string) in tf.engine().registry)) {
    // Threads would need special headers from the host, and their loader does not survive minifying.
    tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
    if (paths) setWasmPaths(paths);
  }
  if (!(await tf.setBackend('wasm'))) throw new Error('WebAssembly could not be started here.');
  return { name: 'wasm', reason };
}

/** Starts tfjs on WebGPU if there is a hardware adapter that answers promptly, otherwise on wasm, unless told which. */
export async function startBackend(choice: BackendChoice, wasmPaths?: WasmPaths): Promise<Backend> {
  // Production mode turns off tfjs's warnings and its advertisement on the console.
  tf.enableProdMode();
  if (choice === 'wasm') return startWasm(wasmPaths, 'You chose it.');
  if (choice === 'cpu') {
    await tf.setBackend('cpu');
    return { name: 'cpu', reason: 'You chose it.' };
  }

  // tfjs dereferences a missing adapter, so ask first.
  const adapter = await requestAdapter();
  if (choice === 'auto') {
    const objection = adapter ? await whySlower(adapter).catch(() => FAILED) : NO_ADAPTER;
    if (objection) return startWasm(wasmPaths, objection);
  }
  if (!adapter) throw new InputError(`${NO_ADAPTER} Choose the wasm backend.`);

  await import('@tensorflow/tfjs-backend-webgpu');
  if (await tf.setBackend('webgpu')) {
    void currentDevice()!.lost.then(() => onDeviceLost?.());
    const device = adapterName(adapter.info);
    return {
      name: 'webgpu',
      reason: adapter.info.isFallbackAdapter
        ? `You chose it. The adapter (${device}) is software, so it is slow.`
        : `A hardware adapter is available: ${device}.`,
    };
  }
  if (choice === 'auto') return startWasm(wasmPaths, FAILED);
  throw new InputError(`${FAILED} Choose the wasm backend.`);
}
