import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { turnsSetting } from '../contract';
import { slipSetting } from '../inquiry/descriptors';

export const options = z.strictObject({
  parts: integerSetting({
    title: 'Parts',
    help: 'The length of the row. Perfect play tests every part up to the broken one.',
    min: 4,
    max: 40,
    initial: 24,
  }),
  turns: turnsSetting(40, 100),
  slip: slipSetting(),
});
export type FaultsOptions = z.output<typeof options>;
