import * as z from 'zod';
import { numberSetting } from '../../core/settings';
import { turnsSetting } from '../contract';
import { CATALOGUE_SETTINGS } from './descriptors';

export const options = z.strictObject({
  ...CATALOGUE_SETTINGS,
  turns: turnsSetting(10),
  passCosine: numberSetting({
    title: 'Cosine to pass',
    help: 'An answer scores when its cosine with the true weights is above this.',
    max: 0.999,
    initial: 0.88,
  }),
});
export type PreferencesOptions = z.output<typeof options>;
