import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { defineEnvironment } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES, slipSetting, turnsSetting } from '../inquiry/descriptors';

const options = z.strictObject({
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

export const circuits = defineEnvironment({
  title: 'CircuitDecoding',
  summary: 'Probe hidden boolean circuits one input at a time, then name each from a pool of formulas.',
  options,
  features: [QUESTION_FEATURES, ANSWER_FEATURES],
  stall: { window: 3, meaning: 'queries that ruled out no formula' },
  load: async (options) => (await import('./world')).createCircuits(options),
});
