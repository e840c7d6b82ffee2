import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { InputError } from '../core/errors';
import type { Backend } from './backendNames';
import { adapterName, checked, deviceLost, NO_ADAPTER, requestAdapter } from './gpu';

type WasmPaths = Record<`tfjs-backend-wasm${'' | '-simd' | '-threaded-simd'}.wasm`, string>;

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

async function startWasm(paths?: WasmPaths): Promise<void> {
  const { setWasmPaths } = await import('@tensorflow/tfjs-backend-wasm');
  if (!(('wasm' as string) in tf.engine().registry)) {
    // Threads would need special headers from the host, and their loader does not survive minifying.
    tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
    if (paths) setWasmPaths(paths);
  }
  if (!(await tf.setBackend('wasm'))) throw new Error('WebAssembly could not be started here.');
}

async function startWebGpu(): Promise<GPUAdapterInfo> {
  // tfjs dereferences a missing adapter, so ask first.
  const adapter = await requestAdapter();
  if (!adapter) throw new InputError(`${NO_ADAPTER} Choose the wasm backend.`);
  await import('@tensorflow/tfjs-backend-webgpu');
  if (!(await tf.setBackend('webgpu')))
    throw new InputError('WebGPU failed to start. Choose the wasm backend.');
  void currentDevice()!.lost.then(() => onDeviceLost?.());
  return adapter.info;
}

export async function startBackend(name: Backend['name'], wasmPaths?: WasmPaths): Promise<Backend> {
  // Production mode turns off tfjs's warnings and its advertisement on the console.
  tf.enableProdMode();
  if (name !== 'webgpu') {
    await (name === 'wasm' ? startWasm(wasmPaths) : tf.setBackend('cpu'));
    return { name, reason: 'You chose it.' };
  }
  const info = await startWebGpu();
  const slow = info.isFallbackAdapter ? ', a software one, so it is slow' : '';
  return { name, reason: `You chose it. The adapter is ${adapterName(info)}${slow}.` };
}
