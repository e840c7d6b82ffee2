/** Runs the kernels of `assembly/` on the tensors of the wasm and cpu backends. */
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { sum } from '../../core/math';
import { instantiate, PAGE, SCRATCH, type Kernels } from './wasm';

export interface Call {
  name: string;
  /** One that is left out has the address 0. */
  inputs: (tf.TensorInfo | undefined)[];
  sizes: number[];
  shape: number[];
}

/** A kernel may read a few vec4s past the end of an input, though it uses none of that. */
const SLACK = 64;

const inHeap = new WeakMap<BackendWasm, Kernels>();

/** The kernels share the backend's memory, so nothing is copied. */
function runInHeap(backend: BackendWasm, { name, inputs, sizes, shape }: Call): tf.TensorInfo {
  if (!inHeap.has(backend)) {
    const wasm = backend.wasm as unknown as {
      asm: { memory: WebAssembly.Memory };
      _malloc(bytes: number): number;
    };
    inHeap.set(backend, instantiate(wasm.asm.memory, wasm._malloc(SCRATCH)));
  }
  const result = backend.makeOutput(shape, 'float32');
  const addresses = [result, ...inputs].map((tensor) =>
    tensor ? backend.getMemoryOffset(tensor.dataId) : 0,
  );
  inHeap.get(backend)![name](...addresses, ...sizes);
  return result;
}

let own: { memory: WebAssembly.Memory; kernels: Kernels } | undefined;

/** The cpu backend keeps each tensor in an array of its own, so they are copied in and out. */
function runOnCopies(backend: tf.KernelBackend, { name, inputs, sizes, shape }: Call): tf.TensorInfo {
  if (!own) {
    const memory = new WebAssembly.Memory({ initial: 1 });
    own = { memory, kernels: instantiate(memory, 0) };
  }
  const { memory, kernels } = own;
  const valuesOf = (tensor?: tf.TensorInfo): Float32Array | undefined =>
    tensor && (backend.readSync(tensor.dataId) as Float32Array);
  const result = new Float32Array(tf.util.sizeFromShape(shape));
  const arrays = [result, ...inputs.map(valuesOf)];
  const lacking =
    SCRATCH + SLACK + sum(arrays.map((array) => array?.byteLength ?? 0)) - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE));

  let free = SCRATCH;
  const addresses = arrays.map((array) => {
    if (!array) return 0;
    new Uint8Array(memory.buffer).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), free);
    return (free += array.byteLength) - array.byteLength;
  });
  kernels[name](...addresses, ...sizes);
  result.set(new Float32Array(memory.buffer, SCRATCH, result.length));
  return { dataId: backend.write(result, shape, 'float32'), shape, dtype: 'float32' };
}

export function runSimd(call: Call): tf.TensorInfo {
  const backend = tf.backend();
  return tf.getBackend() === 'wasm' ? runInHeap(backend as BackendWasm, call) : runOnCopies(backend, call);
}
