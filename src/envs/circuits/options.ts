import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { turnsSetting } from '../contract';
import { slipSetting } from '../inquiry/descriptors';

export const options = z.strictObject({
  pool: integerSetting({
    title: 'Pool size',
    help: 'The formulas that a hidden circuit may be. The paper trains on 10 and tests up to 30.',
    min: 2,
    max: 100,
    initial: 10,
  }),
  hidden: integerSetting({
    title: 'Hidden circuits',
    help: 'How many must be identified. The paper trains on 2 and tests up to 4.',
    min: 1,
    max: 6,
    initial: 2,
  }),
  turns: turnsSetting(10),
  slip: slipSetting(),
});
export type CircuitsOptions = z.output<typeof options>;
