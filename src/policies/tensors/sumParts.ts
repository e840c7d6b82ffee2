import type { Tensor } from '@tensorflow/tfjs';
import { defineKernel } from './kernel';

/** Sums over the first axis. tfjs's own sum would transpose first, and compile anew as the parts grow. */
const sumParts = defineKernel<'parts'>('SumParts', {
  webgpu: ({ parts }) => ({
    shape: [parts.shape[1]],
    threads: parts.shape[1],
    uniforms: { count: parts.shape[0] },
    body: `
      var total = 0.0;
      for (var part = 0; part < uniforms.count; part++) { total += parts[part * uniforms.threads + index]; }
      result[index] = total;`,
  }),
});

/** Only a GPU splits a sum into more than one part. */
export function summed(parts: Tensor): Tensor {
  return parts.shape[0] === 1 ? parts.flatten() : sumParts({ parts }, {});
}
