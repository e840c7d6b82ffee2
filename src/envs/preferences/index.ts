import * as z from 'zod';
import { numberSetting } from '../../core/settings';
import { defineEnvironment } from '../contract';
import { QUESTION_FEATURES, turnsSetting } from '../inquiry/descriptors';
import { CATALOGUE_SETTINGS, REVISION_FEATURES, STALL } from './descriptors';

const options = z.strictObject({
  ...CATALOGUE_SETTINGS,
  turns: turnsSetting(10),
  passCosine: numberSetting({
    title: 'Cosine to pass',
    help: 'An answer scores when its cosine with the true weights is above this.',
    min: 0,
    max: 0.999,
    initial: 0.88,
  }),
});
export type PreferencesOptions = z.output<typeof options>;

export const preferences = defineEnvironment({
  title: 'PreferenceEstimation',
  summary: "Estimate a viewer's eight hidden weights by asking which of two movies they prefer.",
  options,
  features: [QUESTION_FEATURES, REVISION_FEATURES],
  stall: STALL,
  hasEstimate: true,
  load: async (options) => (await import('./world')).createPreferences(options),
});
