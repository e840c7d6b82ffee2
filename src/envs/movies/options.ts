import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { turnsSetting } from '../contract';
import { CATALOGUE_SETTINGS } from '../preferences/descriptors';

export const options = z.strictObject({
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
