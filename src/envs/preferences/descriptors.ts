/** What PreferenceEstimation and MovieRecommendation declare alike. */
import { defineFeatures } from '../features';
import { choiceSetting, integerSetting, switchSetting } from '../../core/settings';
import { slipSetting } from '../inquiry/descriptors';

export const REVISION_FEATURES = defineFeatures('revision', {
  keep: 'It keeps the estimate as it is.',
  nudge: 'It moves the estimate 0.1 towards the preferred movie.',
  step: 'It moves the estimate 0.25 towards the preferred movie.',
  leap: 'It moves the estimate 0.6 towards the preferred movie.',
  resist: 'It moves the estimate 0.25 the other way.',
  surprise: 'How far the estimate had expected the opposite reply; negative if it had expected this one.',
});

export const STALL = { window: 2, meaning: 'estimates that came no closer to the true weights' };

export const CATALOGUE_SETTINGS = {
  seen: integerSetting({
    title: 'Reference movies',
    help: 'The movies that questions may compare. The paper trains on 10 and tests 5 to 30.',
    min: 2,
    max: 40,
    initial: 10,
  }),
  sampling: choiceSetting({
    title: 'Reference distribution',
    help: 'Drawn at random, or picked from three times as many by how much the viewer likes them.',
    choices: { uniform: 'Uniform', favourites: 'Best liked', extremes: 'Best and least liked' },
    initial: 'uniform',
  }),
  slip: slipSetting(),
  earlyAnswer: switchSetting({
    title: 'Early answer',
    help: 'Let the small policy answer before it is told to. It then often gives up and guesses equal weights.',
    initial: false,
  }),
};
