import { defineEnvironment } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES } from '../inquiry/descriptors';
import { options } from './options';

export const faults = defineEnvironment({
  title: 'FaultFinding',
  summary: 'Test a row of parts in order, each with the meter that fits it, and name the broken one.',
  options,
  features: [QUESTION_FEATURES, ANSWER_FEATURES],
  stall: { window: 3, meaning: 'tests that ruled out no part' },
  holdsOut: true,
  hasBriefText: true,
  load: async (options) => (await import('./world')).createFaults(options),
});
