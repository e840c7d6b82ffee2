import * as z from 'zod';
import { choiceSetting } from '../../core/settings';
import { defineEnvironment } from '../contract';
import { ACTION_FEATURES } from '../notes/features';

export const alchemy = defineEnvironment({
  title: 'Alchemy-Random',
  summary: 'Make a target by combining pairs of elements. The hidden recipes last for the whole sequence.',
  options: z.strictObject({
    level: choiceSetting({
      title: 'Level',
      help: 'Easy: 8 rounds and unlimited materials. Hard: 15 rounds, more elements, and every attempt uses up its inputs.',
      choices: { easy: 'Easy', hard: 'Hard' },
      initial: 'easy',
    }),
  }),
  features: [ACTION_FEATURES],
  stall: { window: 3, meaning: 'rounds that make nothing' },
  hasNotes: true,
  hasBriefText: true,
  load: async ({ level }, { brief }) => (await import('./world')).createAlchemy(level, brief),
});
