import * as z from 'zod';
import { defineFeatures } from '../../core/features';
import { integerSetting } from '../../core/settings';
import { defineEnvironment } from '../contract';
import { QUESTION_FEATURES, slipSetting, turnsSetting } from '../inquiry/descriptors';

/** They come from the judge's replies alone. Nothing about a statement's wording or place is among them. */
export const STATEMENT_FEATURES = defineFeatures('statement', {
  include: 'It puts the statement into the explanation.',
  support: 'For including: how far the replies, as read, speak for it (to 1) or against it (to −1).',
  dismissed: 'For including: the judge replied Unknown to its question.',
});

const options = z.strictObject({
  asides: integerSetting({
    title: 'Idle questions',
    help: 'Questions in the bank that have no bearing on the story, and so get Unknown.',
    min: 0,
    max: 16,
    initial: 12,
  }),
  turns: turnsSetting(15),
  slip: slipSetting(),
});
export type PuzzlesOptions = z.output<typeof options>;

export const puzzles = defineEnvironment({
  title: 'SituationPuzzles',
  summary: 'Explain a puzzling scene by asking a judge yes-or-no questions. The stories are model-written.',
  options,
  features: [QUESTION_FEATURES, STATEMENT_FEATURES],
  stall: { window: 5, meaning: 'replies of Unknown' },
  load: async (options, resources) => (await import('./world')).createPuzzles(options, resources),
});
