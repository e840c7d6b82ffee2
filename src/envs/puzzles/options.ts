import * as z from 'zod';
import { turnsSetting } from '../contract';
import { defineFeatures } from '../features';
import { integerSetting } from '../../core/settings';
import { slipSetting } from '../inquiry/descriptors';

/** They come from the judge's replies alone. Nothing about a statement's wording or place is among them. */
export const STATEMENT_FEATURES = defineFeatures('statement', {
  include: 'It puts the statement into the explanation.',
  support: 'For including: how far the replies, as read, speak for it (to 1) or against it (to −1).',
  dismissed: 'For including: the judge replied Unknown to its question.',
});

export const options = z.strictObject({
  asides: integerSetting({
    title: 'Idle questions',
    help: 'Questions in the bank that have no bearing on the story, and so get Unknown.',
    max: 16,
    initial: 12,
  }),
  turns: turnsSetting(15),
  slip: slipSetting(),
});
export type PuzzlesOptions = z.output<typeof options>;
