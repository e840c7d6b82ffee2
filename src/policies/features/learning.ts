import { sum } from '../../core/math';
import { ACTION_FEATURES, NOTE_FEATURES } from '../../envs/notes/features';
import type { Learning } from '../contract';
import { createNetwork, featureNames, type Network } from './network';
import { withOwnRows, type DecisionTable } from './sampler';
import { preparePolicy } from './softmax';

const FLOAT = 4;

/** The decisions in which the note recommends a candidate, relabelled as if that one had been chosen. */
function believingTheNote({ rows, candidates }: DecisionTable, features: string[]): DecisionTable {
  const width = features.length;
  const recommended = features.indexOf(ACTION_FEATURES.names[ACTION_FEATURES.at.noteHelps]);
  const kept = { rows: [] as number[], candidates: [] as number[], choice: [] as number[] };
  let start = 0;
  for (const count of candidates) {
    const menu = rows.subarray(start, (start += count * width));
    const cell = menu.findIndex((value, index) => index % width === recommended && value > 0);
    if (cell < 0) continue;
    for (const value of menu) kept.rows.push(value);
    kept.candidates.push(count);
    kept.choice.push(Math.floor(cell / width));
  }
  return {
    width,
    rows: Float32Array.from(kept.rows),
    candidates: Int32Array.from(kept.candidates),
    choice: Int32Array.from(kept.choice),
    logProb: new Float32Array(kept.choice.length),
  };
}

export const learning: Learning<Network, DecisionTable, { hidden: number; imitationSteps: number }> = {
  /** A few steps towards "believe your note", as an instruction-tuned model would. The note writer gets none. */
  async base({ options, environments, tasks }, { rng, play, imitate }) {
    const sets = environments.flatMap(({ environment }) => environment.features ?? []);
    const fresh = createNetwork(
      featureNames(tasks > 1 ? [...sets, NOTE_FEATURES] : sets),
      options.hidden,
      rng,
    );
    if (options.imitationSteps === 0) return fresh;
    const examples = believingTheNote(withOwnRows(await play(fresh)), fresh.features);
    const descent = { steps: options.imitationSteps, learningRate: 0.01, maxGradientNorm: 1 };
    return examples.choice.length > 0 ? imitate(fresh, examples, descent) : fresh;
  },

  prepare: (decisions, _, compaction) => preparePolicy(decisions, compaction),

  slice(table, from, to) {
    const { rows, width, rowOf, candidates, choice, logProb } = table;
    const [first, end] = [from, to].map((border) => sum(candidates.subarray(0, border)));
    return {
      width,
      ...(rowOf
        ? { rows, rowOf: rowOf.slice(first, end) }
        : { rows: rows.slice(first * width, end * width) }),
      candidates: candidates.slice(from, to),
      choice: choice.slice(from, to),
      logProb: logProb.slice(from, to),
    };
  },

  /** The factors count the arrays that are alive at once. */
  footprint({ rows, width, candidates }, { hidden }) {
    const [slots, distinct] = [sum(candidates), rows.length / width];
    return {
      memory: FLOAT * (16 * slots + distinct * (6 * width + hidden / 8)),
      largestBuffer: FLOAT * Math.max(slots, distinct * Math.max(width, 2 + hidden / 16)),
    };
  },
};
