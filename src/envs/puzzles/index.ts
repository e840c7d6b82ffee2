import { defineEnvironment } from '../contract';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { options, STATEMENT_FEATURES } from './options';

export const puzzles = defineEnvironment({
  title: 'SituationPuzzles',
  summary: 'Explain a puzzling scene by asking a judge yes-or-no questions. The stories are model-written.',
  options,
  features: [QUESTION_FEATURES, STATEMENT_FEATURES],
  stall: { window: 5, meaning: 'replies of Unknown' },
  holdsOut: true,
  load: async (options, resources) => (await import('./world')).createPuzzles(options, resources),
});
