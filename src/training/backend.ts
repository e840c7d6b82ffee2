import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { DeviceLost, InputError } from '../core/errors';
import type { Backend, BackendChoice } from './backendNames';

type WasmPaths = Record<`tfjs-backend-wasm${'' | '-simd' | '-threaded-simd'}.wasm`, string>;

let onDeviceLost: (() => void) | undefined;

function currentDevice(): GPUDevice | undefined {
  return (tf.backend() as Partial<WebGPUBackend>).device;
}

export function deviceLimits(): GPUSupportedLimits | undefined {
  return currentDevice()?.limits;
}

/** Work can fail long before `device.lost` says why, but a lost device refuses any readback. */
async function deviceIsLost(): Promise<boolean> {
  const probe = currentDevice()?.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ });
  try {
    await probe?.mapAsync(GPUMapMode.READ);
    return false;
  } catch {
    return true;
  } finally {
    probe?.destroy();
  }
}

/** tfjs does not watch its device, so after a loss work may hang or fail oddly. One piece of work at a time. */
export function unlessDeviceLost<Result>(work: () => Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const lost = (onDeviceLost = () => reject(new DeviceLost('The GPU device was lost.')));
    work().then(resolve, async (error) => ((await deviceIsLost()) ? lost() : reject(error)));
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

/** Starts tfjs on WebGPU if there is a hardware adapter, otherwise on wasm, unless told which. */
export async function startBackend(choice: BackendChoice, wasmPaths?: WasmPaths): Promise<Backend> {
  // Production mode turns off tfjs's warnings and its advertisement on the console.
  tf.enableProdMode();
  if (choice === 'wasm') return startWasm(wasmPaths, 'You chose it.');
  if (choice === 'cpu') {
    await tf.setBackend('cpu');
    return { name: 'cpu', reason: 'You chose it.' };
  }

  // tfjs dereferences a missing adapter, so ask first.
  const adapter = await globalThis.navigator?.gpu?.requestAdapter();
  const software = adapter?.info.isFallbackAdapter;
  if (choice === 'auto' && !adapter) return startWasm(wasmPaths, 'No WebGPU adapter is available here.');
  if (choice === 'auto' && software)
    return startWasm(wasmPaths, 'The only WebGPU adapter is a software one, which is slower than wasm.');
  if (!adapter) throw new InputError('No WebGPU adapter is available here. Choose the wasm backend.');

  await import('@tensorflow/tfjs-backend-webgpu');
  if (await tf.setBackend('webgpu')) {
    void currentDevice()!.lost.then(() => onDeviceLost?.());
    const device = `${adapter.info.vendor} ${adapter.info.architecture}`.trim();
    return {
      name: 'webgpu',
      reason: software
        ? `You chose it. The adapter (${device}) is software, so it is slow.`
        : `A hardware adapter is available: ${device}.`,
    };
  }
  if (choice === 'auto') return startWasm(wasmPaths, 'WebGPU failed to start.');
  throw new InputError('WebGPU failed to start. Choose the wasm backend.');
}
