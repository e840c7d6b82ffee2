import { defineEnvironment } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES } from '../inquiry/descriptors';
import { options } from './options';

export const circuits = defineEnvironment({
  title: 'CircuitDecoding',
  summary: 'Probe hidden boolean circuits one input at a time, then name each from a pool of formulas.',
  options,
  features: [QUESTION_FEATURES, ANSWER_FEATURES],
  stall: { window: 3, meaning: 'queries that ruled out no formula' },
  hasBriefText: true,
  load: async (options) => (await import('./world')).createCircuits(options),
});
