import type { FeatureSet } from '../core/features';
import type { Rng } from '../core/rng';

/**
 * score = Σ_h output_h · relu(Σ_f x_f · input_fh). Feature 0 is a constant 1, which gives the bias.
 * `weights` holds one row of `hidden` numbers per feature, then the output row.
 */
export interface Network {
  features: string[];
  hidden: number;
  weights: Float32Array;
}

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
  return { features, hidden, weights };
}

/** Scores every candidate 0: uniform random play. */
export function uniformNetwork({ features, hidden, weights }: Network): Network {
  return { features, hidden, weights: new Float32Array(weights.length) };
}

/** Evaluates a network on the CPU, one row at a time, skipping the features that are 0. */
export class RowScorer {
  private readonly activations: Float64Array;
  private readonly columns = new Map<FeatureSet, Int32Array>();

  constructor(readonly network: Network) {
    this.activations = new Float64Array(network.hidden);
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

  score(row: Float32Array, columns: Int32Array): number {
    const { activations } = this;
    const { hidden, weights } = this.network;
    for (let unit = 0; unit < hidden; unit++) activations[unit] = weights[unit];
    for (let feature = 0; feature < columns.length; feature++) {
      const value = row[feature];
      if (value === 0 || columns[feature] < 0) continue;
      const start = columns[feature] * hidden;
      for (let unit = 0; unit < hidden; unit++) activations[unit] += value * weights[start + unit];
    }
    const output = weights.length - hidden;
    let score = 0;
    // (a + |a|) / 2 is relu without a branch that the processor would mispredict half the time.
    for (let unit = 0; unit < hidden; unit++)
      score += (activations[unit] + Math.abs(activations[unit])) * weights[output + unit];
    return score / 2;
  }
}
