import { defineEnvironment } from '../contract';
import { QUESTION_FEATURES } from '../inquiry/descriptors';
import { REVISION_FEATURES, STALL } from './descriptors';
import { options } from './options';

export const preferences = defineEnvironment({
  title: 'PreferenceEstimation',
  summary: "Estimate a viewer's eight hidden weights by asking which of two movies they prefer.",
  options,
  features: [QUESTION_FEATURES, REVISION_FEATURES],
  stall: STALL,
  hasEstimate: true,
  load: async (options) => (await import('./world')).createPreferences(options),
});
