/** The kernels of `assembly/`, compiled. */
import * as z from 'zod';
import binary from './simd.data.json';

export type Kernels = Record<string, (...addressesAndSizes: number[]) => void>;

/** The bytes of a page of wasm memory. */
export const PAGE = 2 ** 16;
/** In bytes. Attention takes 64 for each token of the longest context. */
export const SCRATCH = 2 ** 16;

let compiled: WebAssembly.Module | undefined;

/** They work in the given memory, and keep nothing in it but their scratch space. */
export function instantiate(memory: WebAssembly.Memory, scratch: number): Kernels {
  compiled ??= new WebAssembly.Module(z.util.base64ToUint8Array(binary));
  const kernels = new WebAssembly.Instance(compiled, { env: { memory } }).exports as Kernels;
  kernels.useScratch(scratch, SCRATCH);
  return kernels;
}
