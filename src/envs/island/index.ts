import * as z from 'zod';
import { defineEnvironment, turnsSetting } from '../contract';
import { LINK_FEATURES } from './features';

export const island = defineEnvironment({
  title: 'Island search',
  summary: 'List every animal on an island. The first page shows the head, and links lead on to the tail.',
  options: z.strictObject({
    turns: turnsSetting(
      12,
      12,
      'Searches and the answer together. It takes all 12 to find and list every answer.',
    ),
  }),
  features: [LINK_FEATURES],
  stall: { window: 3, meaning: 'searches that find no new answer' },
  hasEntities: true,
  hasBriefText: true,
  holdsOut: true,
  load: async ({ turns }) => (await import('./world')).createIsland(turns),
});
