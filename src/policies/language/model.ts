import { joined, range } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { Model } from '../contract';

export const LANGUAGE_POLICY = 'language';

/** The kernels' own limits. The width must be a multiple of 16, and the vocabulary of 8. */
export const HEADS = 4;
export const LONGEST_CONTEXT = 1024;

/** Radians per position, for the two pairs of each head's dimensions that carry position. The rest carry content alone. */
export const FREQUENCIES = [0.3, 0.03];

/** For each position, the cosine and sine at each frequency. */
export const ANGLES = Float32Array.from(
  range(LONGEST_CONTEXT).flatMap((position) =>
    FREQUENCIES.flatMap((frequency) => [Math.cos(position * frequency), Math.sin(position * frequency)]),
  ),
);

export interface Architecture {
  words: string[];
  layers: number;
  width: number;
  /** A position's input sums the embeddings of this many tokens, its own and those before it, each from its own table. */
  window: number;
  /** The most tokens that it may hold at once. */
  context: number;
}

/** A decoder-only transformer with RMSNorm, rotary positions, a ReLU MLP and no biases. */
export interface LanguageModel extends Model, Architecture {
  /** The base model that it was trained from. */
  base: { name: string; sha256: string };
}

export const LAYER_PARTS = ['query', 'keyValue', 'output', 'up', 'down'] as const;

export function shapesOf({ words, layers, width, window }: Architecture): Record<string, [number, number]> {
  const shapes: Record<string, [number, number]> = { embedding: [window * words.length, width] };
  for (let layer = 0; layer < layers; layer++) {
    shapes[`query${layer}`] = [width, width];
    shapes[`keyValue${layer}`] = [width, 2 * width];
    shapes[`output${layer}`] = [width, width];
    shapes[`up${layer}`] = [width, 4 * width];
    shapes[`down${layer}`] = [4 * width, width];
  }
  return { ...shapes, head: [width, words.length] };
}

/** What writes to the residual stream, or to the logits, starts at half the usual size. */
export function randomWeights(architecture: Architecture, rng: Rng): Float32Array {
  const parts = Object.entries(shapesOf(architecture)).map(([name, [rows, columns]]) => {
    const deviation =
      name === 'embedding' ? 0.25 : (/output|down|head/.test(name) ? 0.5 : 1) / Math.sqrt(rows);
    return Float32Array.from({ length: rows * columns }, () => deviation * rng.normal());
  });
  return joined(parts);
}
