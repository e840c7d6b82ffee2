import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { defineEnvironment } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES, turnsSetting } from '../inquiry/descriptors';
import { CATALOGUE_SETTINGS, REVISION_FEATURES, STALL } from '../preferences/descriptors';

const options = z.strictObject({
  unseen: integerSetting({
    title: 'Movies to choose from',
    help: 'The unseen movies, of which the best must be named.',
    min: 2,
    max: 40,
    initial: 10,
  }),
  ...CATALOGUE_SETTINGS,
  turns: turnsSetting(5),
});
export type MoviesOptions = z.output<typeof options>;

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
