import { defineEnvironment } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES } from '../inquiry/descriptors';
import { options } from './options';

export const numbers = defineEnvironment({
  title: 'GuessNumbers',
  summary: 'Find a secret number. Each guess tells how many digits are in place, and how many are misplaced.',
  options,
  features: [QUESTION_FEATURES, ANSWER_FEATURES],
  stall: { window: 1, meaning: 'guesses that earlier feedback had ruled out' },
  hasBriefText: true,
  holdsOut: true,
  load: async (options) => (await import('./world')).createNumbers(options),
});
