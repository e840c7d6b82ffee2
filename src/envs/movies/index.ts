import { defineEnvironment } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES } from '../inquiry/descriptors';
import { REVISION_FEATURES, STALL } from '../preferences/descriptors';
import { options } from './options';

export const movies = defineEnvironment({
  title: 'MovieRecommendation',
  summary:
    "Learn a viewer's taste from a few comparisons, then name the unseen movie that they will like best.",
  options,
  features: [QUESTION_FEATURES, REVISION_FEATURES, ANSWER_FEATURES],
  stall: STALL,
  hasEstimate: true,
  load: async (options) => (await import('./world')).createMovies(options),
});
