import type { FeatureSet } from '../../envs/features';
import type { Rng } from '../../core/rng';
import type { Model } from '../contract';
import { RowLog } from './rowLog';

/**
 * score = Σ_h output_h · relu(Σ_f x_f · input_fh). Feature 0 is a constant 1, which gives the bias.
 * `weights` holds one row of `hidden` numbers per feature, then the output row.
 */
export interface Network extends Model {
  features: string[];
  hidden: number;
}

export const FEATURE_POLICY = 'features';

export const BIAS = 'bias';

export function featureNames(sets: FeatureSet[]): string[] {
  return [...new Set([BIAS, ...sets.flatMap((set) => set.names)])];
}

/** The output row starts small, so a fresh policy is close to uniform. */
export function createNetwork(features: string[], hidden: number, rng: Rng): Network {
  const inputs = features.length * hidden;
  const weights = Float32Array.from({ length: inputs + hidden }, (_, index) =>
    index < inputs ? 0.3 * rng.normal() : (0.1 * rng.normal()) / Math.sqrt(hidden),
  );
  return { kind: FEATURE_POLICY, features, hidden, weights };
}

/** Evaluates a network on the CPU. It works out each distinct row once, skipping the features that are 0. */
export class RowScorer {
  readonly log: RowLog;
  /** For each row of the log. */
  readonly scores: number[] = [];
  private readonly columns = new Map<FeatureSet, Int32Array>();
  /** The weights, with each row padded to a multiple of four units. */
  private readonly weights: Float64Array;
  private readonly stride: number;
  private readonly inputs: Float64Array;
  private readonly starts: Int32Array;

  constructor(readonly network: Network) {
    const { features, hidden, weights } = network;
    this.log = new RowLog(features.length);
    this.stride = 4 * Math.ceil(hidden / 4);
    this.weights = new Float64Array((features.length + 1) * this.stride);
    for (let row = 0; row <= features.length; row++)
      this.weights.set(weights.subarray(row * hidden, (row + 1) * hidden), row * this.stride);
    this.inputs = new Float64Array(features.length);
    this.starts = new Int32Array(features.length);
  }

  /** The network's column for each feature of a set, or −1 for one that it lacks. */
  columnsOf(set: FeatureSet): Int32Array {
    let columns = this.columns.get(set);
    if (!columns) {
      columns = Int32Array.from(set.names, (name) => this.network.features.indexOf(name));
      this.columns.set(set, columns);
    }
    return columns;
  }

  /** The row's number in `log` and `scores`. */
  find(row: Float32Array, columns: Int32Array): number {
    const number = this.log.find(row, columns);
    if (number === this.scores.length) this.scores.push(this.evaluate(number));
    return number;
  }

  score(row: Float32Array, columns: Int32Array): number {
    return this.scores[this.find(row, columns)];
  }

  private evaluate(number: number): number {
    const { weights, stride, inputs, starts } = this;
    const width = inputs.length;
    let filled = 0;
    for (let column = 0; column < width; column++) {
      inputs[filled] = this.log.matrix[number * width + column];
      starts[filled] = column * stride;
      if (inputs[filled] !== 0) filled++;
    }

    let score = 0;
    // Four units at a time, whose sums stay in registers.
    for (let unit = 0; unit < stride; unit += 4) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let entry = 0; entry < filled; entry++) {
        const input = inputs[entry];
        const at = starts[entry] + unit;
        a += input * weights[at];
        b += input * weights[at + 1];
        c += input * weights[at + 2];
        d += input * weights[at + 3];
      }
      const output = width * stride + unit;
      score += relu(a) * weights[output] + relu(b) * weights[output + 1];
      score += relu(c) * weights[output + 2] + relu(d) * weights[output + 3];
    }
    return score;
  }
}

/** Without a branch, which the processor would mispredict half the time. */
function relu(value: number): number {
  return (value + Math.abs(value)) * 0.5;
}
