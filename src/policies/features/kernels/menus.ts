/**
 * A softmax over each decision's own candidates, with no padding to the widest menu.
 * One thread takes one decision or one row and adds in a fixed order, so results repeat exactly.
 */
import * as tf from '@tensorflow/tfjs';
import { defineKernel } from '../../tensors/kernel';

type Menus = 'scores' | 'firstSlot' | 'rowOfSlot' | 'choice';

/** [4, decision]: the choice's log-probability, the entropy, the best score, and log Σ exp(score − best). */
export const menuSoftmax = defineKernel<Menus>('MenuSoftmax', {
  webgpu: ({ choice }) => ({
    shape: [4, choice.shape[0]],
    threads: choice.shape[0],
    uniforms: {},
    body: `
      let start = firstSlot[index];
      let end = firstSlot[index + 1];
      var found = vec4f();
      if (start < end) {
        var best = scores[rowOfSlot[start]];
        for (var slot = start + 1; slot < end; slot++) { best = max(best, scores[rowOfSlot[slot]]); }
        var total = 0.0;
        var weighted = 0.0;
        for (var slot = start; slot < end; slot++) {
          let shifted = scores[rowOfSlot[slot]] - best;
          let odds = exp(shifted);
          total += odds;
          weighted += odds * shifted;
        }
        let logTotal = log(total);
        let logProb = scores[rowOfSlot[start + choice[index]]] - best - logTotal;
        found = vec4f(logProb, logTotal - weighted / total, best, logTotal);
      }
      for (var part = 0; part < 4; part++) { result[part * uniforms.threads + index] = found[part]; }`,
  }),

  host(inputs) {
    const { scores, firstSlot, rowOfSlot, choice } = read(inputs);
    const count = choice.length;
    const result = new Float32Array(4 * count);
    for (let decision = 0; decision < count; decision++) {
      const start = firstSlot[decision];
      const end = firstSlot[decision + 1];
      if (start === end) continue;
      let best = -Infinity;
      for (let slot = start; slot < end; slot++) best = Math.max(best, scores[rowOfSlot[slot]]);
      let total = 0;
      let weighted = 0;
      for (let slot = start; slot < end; slot++) {
        const shifted = scores[rowOfSlot[slot]] - best;
        const odds = Math.exp(shifted);
        total += odds;
        weighted += odds * shifted;
      }
      const logTotal = Math.log(total);
      result[decision] = scores[rowOfSlot[start + choice[decision]]] - best - logTotal;
      result[count + decision] = logTotal - weighted / total;
      result[2 * count + decision] = best;
      result[3 * count + decision] = logTotal;
    }
    return tf.tensor(result, [4, count]);
  },
});

/**
 * Per slot, ∂/∂score of Σ (a · logProb + b · entropy), which is a · (chosen − p) − b · p · (log p + entropy).
 * `slopes` holds a for every decision, then b. Slots past the last decision's are never read.
 */
export const slotSlopes = defineKernel<Menus | 'softmax' | 'slopes'>('MenuSoftmaxGrad', {
  webgpu: ({ choice, rowOfSlot }) => ({
    shape: rowOfSlot.shape,
    threads: choice.shape[0],
    uniforms: {},
    body: `
      let count = uniforms.threads;
      let a = slopes[index];
      let b = slopes[count + index];
      let entropy = softmax[count + index];
      let best = softmax[2 * count + index];
      let logTotal = softmax[3 * count + index];
      let chosen = firstSlot[index] + choice[index];
      let end = firstSlot[index + 1];
      for (var slot = firstSlot[index]; slot < end; slot++) {
        let logP = scores[rowOfSlot[slot]] - best - logTotal;
        result[slot] = select(0.0, a, slot == chosen) - exp(logP) * (a + b * (logP + entropy));
      }`,
  }),

  host(inputs) {
    const { scores, firstSlot, rowOfSlot, choice, softmax, slopes } = read(inputs);
    const count = choice.length;
    const result = new Float32Array(rowOfSlot.length);
    for (let decision = 0; decision < count; decision++) {
      const a = slopes[decision];
      const b = slopes[count + decision];
      if (a === 0 && b === 0) continue;
      const entropy = softmax[count + decision];
      const best = softmax[2 * count + decision];
      const logTotal = softmax[3 * count + decision];
      const chosen = firstSlot[decision] + choice[decision];
      for (let slot = firstSlot[decision]; slot < firstSlot[decision + 1]; slot++) {
        const logP = scores[rowOfSlot[slot]] - best - logTotal;
        result[slot] = (slot === chosen ? a : 0) - Math.exp(logP) * (a + b * (logP + entropy));
      }
    }
    return tf.tensor1d(result);
  },
});

/** For each row, the sum of `values` along its chain of slots. */
export const sumChains = defineKernel<'values' | 'head' | 'next'>('SumChains', {
  webgpu: ({ head }) => ({
    shape: head.shape,
    threads: head.shape[0],
    uniforms: {},
    body: `
      var total = 0.0;
      for (var slot = head[index]; slot >= 0; slot = next[slot]) { total += values[slot]; }
      result[index] = total;`,
  }),

  host(inputs) {
    const { values, head, next } = read(inputs);
    const result = new Float32Array(head.length);
    for (let row = 0; row < head.length; row++) {
      let total = 0;
      for (let slot = head[row]; slot >= 0; slot = next[slot]) total += values[slot];
      result[row] = total;
    }
    return tf.tensor1d(result);
  },
});

function read<Name extends string>(tensors: Record<Name, tf.Tensor>): Record<Name, tf.TypedArray> {
  const entries = Object.entries<tf.Tensor>(tensors).map(([name, tensor]) => [name, tensor.dataSync()]);
  return Object.fromEntries(entries);
}
