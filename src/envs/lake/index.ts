import * as z from 'zod';
import { choiceSetting } from '../../core/settings';
import { defineEnvironment } from '../contract';
import { ACTION_FEATURES } from '../notes/features';

export const lake = defineEnvironment({
  title: 'FrozenLake-Obscure',
  summary:
    'Reach the goal without knowing which action moves which way. The mapping lasts for the whole sequence.',
  options: z.strictObject({
    level: choiceSetting({
      title: 'Level',
      help: 'Easy: 4 or 5 tiles a side and 8 steps. Hard: 6 or 7 tiles and 10 steps.',
      choices: { easy: 'Easy', hard: 'Hard' },
      initial: 'easy',
    }),
  }),
  features: [ACTION_FEATURES],
  stall: { window: 3, meaning: 'moves to a tile already visited' },
  hasNotes: true,
  hasBriefText: true,
  load: async ({ level }) => (await import('./world')).createLake(level),
});
