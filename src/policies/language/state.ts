import { range } from '../../core/math';
import { defineFeatures, type FeatureSet } from '../../envs/features';

/** What the value head sees beside the hidden state. The model's own text does not tell it these. */
export interface Moment {
  elapsed: number;
  tasksLeft: number;
  writingNote: boolean;
}

export function stateFeatures(width: number): FeatureSet {
  return defineFeatures('language', {
    elapsed: 'The share of the step limit used.',
    tasksLeft: 'The tasks after this one, divided by 4.',
    writingNote: 'It is writing its note.',
    ...Object.fromEntries(range(width).map((unit) => [`hidden${unit}`, 'A unit of the last hidden state.'])),
  });
}

/** The hidden state is scaled down to about the length of the small policy's features, which the critic's step suits. */
export function stateOf({ elapsed, tasksLeft, writingNote }: Moment, hidden: Float32Array): Float32Array {
  const state = new Float32Array(3 + hidden.length);
  state.set([elapsed, tasksLeft / 4, Number(writingNote)]);
  state.set(
    hidden.map((unit) => unit / 4),
    3,
  );
  return state;
}
