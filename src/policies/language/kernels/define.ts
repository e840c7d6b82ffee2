/**
 * Each kernel is a shader here and a function of the same name in `assembly/`. Both count in vec4s of four floats.
 * There are no barriers and no atomics, and every sum has a fixed order. So results repeat exactly, and a context
 * gets the same logits whichever others come with it.
 */
import type * as tf from '@tensorflow/tfjs';
import { range } from '../../../core/math';
import { defineKernel, type Shader, type Sizes } from '../../tensors/kernel';
import { runSimd } from '../../tensors/simd';

/** The function in `assembly/` takes the uniforms as its sizes, in their order. */
type Plan = Omit<Shader, 'body' | 'vec4s'> & { body(): string };

type Inputs<Name extends string, Tensor> = {
  [Key in Name as Key extends `${string}?` ? never : Key]: Tensor;
} & { [Key in Name as Key extends `${infer Optional}?` ? Optional : never]?: Tensor };

/** The arrays that are read one number at a time. All others hold vec4s. */
const SCALARS = ['flat', 'borders', 'ids', 'spans', 'readers', 'chosen', 'scored', 'slope', 'entropySlope'];

/** `declared` lists the inputs in the function's order. A `?` marks one that may be left out. */
export function defineVec4Kernel<Name extends string, Given extends Sizes = Sizes>(
  name: string,
  declared: Name[],
  plan: (inputs: Inputs<Name, tf.TensorInfo>, sizes: Given) => Plan & { scalarResult?: boolean },
): (inputs: Inputs<Name, tf.Tensor>, sizes?: Given) => tf.Tensor {
  const names = declared.map((input) => input.replace('?', ''));
  const vec4s = names.filter((input) => !SCALARS.includes(input));
  const kernel = defineKernel<string, Given>(`Language ${name}`, {
    webgpu(inputs, sizes) {
      const { body, scalarResult, ...rest } = plan(inputs as never, sizes);
      return { ...rest, body: body(), vec4s: scalarResult ? vec4s : [...vec4s, 'result'] };
    },
    host(inputs, sizes) {
      const { shape, uniforms } = plan(inputs as never, sizes);
      return runSimd({
        name,
        inputs: names.map((input) => inputs[input]),
        sizes: Object.values(uniforms),
        shape,
      });
    },
  });
  return (inputs, sizes = {} as Given) => {
    const given = Object.entries<tf.Tensor | undefined>(inputs).filter(([, tensor]) => tensor);
    return kernel(Object.fromEntries(given) as Record<string, tf.Tensor>, sizes);
  };
}

/** The lines of a loop that is written out, so that what it indexes stays in registers. */
export function unrolled(count: number, line: (index: number) => string, separator = '\n'): string {
  return range(count).map(line).join(separator);
}
