/** Registers kernels with tfjs, so that they share its tensors, its queue and its memory scopes. */
import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

export type Sizes = Record<string, number>;
export type Kernel<Input extends string, Given extends Sizes> = (
  inputs: Record<Input, tf.Tensor>,
  sizes: Given,
) => tf.Tensor;

export interface Shader {
  /** Of the float32 `result`. Its buffer is a used one, so what is not written holds anything. */
  shape: number[];
  threads: number;
  /** Integers that may differ from call to call, read as `uniforms.name`. */
  uniforms: Sizes;
  /** WGSL for thread `index`. It reads each input as a flat array of that name. New text compiles anew. */
  body: string;
  /** The inputs, and perhaps `result`, that are arrays of `vec4f` instead. */
  vec4s?: string[];
}

const WORKGROUP = 64;
/** The most workgroups along one axis that every adapter allows. */
const MOST_WORKGROUPS = 65_535;

/** A grid of at least so many workgroups. */
export function workgroupGrid(workgroups: number): [number, number, number] {
  const layers = Math.ceil(workgroups / MOST_WORKGROUPS);
  return [Math.ceil(workgroups / layers), layers, 1];
}

function runShader(name: string, inputs: Record<string, tf.TensorInfo>, shader: Shader): tf.TensorInfo {
  const uniforms = { ...shader.uniforms, threads: shader.threads };
  const components = (array: string): number => (shader.vec4s?.includes(array) ? 4 : 1);
  const program = {
    shaderKey: name + shader.body,
    variableNames: Object.keys(inputs),
    variableComponents: Object.keys(inputs).map(components),
    outputComponent: components('result'),
    outputShape: shader.shape,
    workgroupSize: [WORKGROUP, 1, 1] as [number, number, number],
    dispatchLayout: { x: shader.shape.map((_, axis) => axis) },
    dispatch: workgroupGrid(Math.ceil(shader.threads / WORKGROUP)),
    uniforms: Object.keys(uniforms)
      .map((uniform) => `${uniform}: i32,`)
      .join(' '),
    getUserCode: () => `fn main(index: i32) { if (index >= uniforms.threads) { return; } ${shader.body} }`,
  };
  const values = Object.values(uniforms).map((value) => ({ type: 'int32', data: [value] }));
  const backend = tf.backend() as WebGPUBackend;
  return backend.runWebGPUProgram(program, Object.values(inputs), 'float32', values);
}

export function defineKernel<Input extends string, Given extends Sizes = Sizes>(
  kernelName: string,
  implementations: {
    webgpu(inputs: Record<Input, tf.TensorInfo>, sizes: Given): Shader;
    /** For cpu and wasm, whose tensors are ordinary memory. */
    host?(inputs: Record<Input, tf.Tensor>, sizes: Given): tf.TensorInfo;
  },
): Kernel<Input, Given> {
  const { webgpu, host } = implementations;
  tf.registerKernel({
    kernelName,
    backendName: 'webgpu',
    kernelFunc: ({ inputs, attrs }) =>
      runShader(kernelName, inputs as never, webgpu(inputs as never, attrs as never)),
  });
  for (const backendName of host ? ['cpu', 'wasm'] : []) {
    tf.registerKernel({
      kernelName,
      backendName,
      kernelFunc: ({ inputs, attrs }) => host!(inputs as never, attrs as never),
    });
  }
  return (inputs, sizes) => tf.engine().runKernel(kernelName, inputs, sizes);
}
