import * as z from 'zod';
import { integerSetting } from '../../core/settings';
import { defineEnvironment, turnsSetting } from '../contract';
import { ANSWER_FEATURES, QUERY_FEATURES } from './features';

export const search = defineEnvironment({
  title: 'Multi-answer search',
  summary: 'Find every answer to a question such as “Which rivers are in Asia?”, five passages at a time.',
  options: z.strictObject({
    turns: turnsSetting(16, 16, 'The most turns in an episode, the answer included. The paper allows 16.'),
    queries: integerSetting({
      title: 'Queries per turn',
      help: 'One search may send this many queries. Each returns five passages.',
      min: 1,
      max: 8,
      initial: 3,
    }),
  }),
  features: [QUERY_FEATURES, ANSWER_FEATURES],
  stall: { window: 3, meaning: 'searches that find no new answer' },
  hasEntities: true,
  holdsOut: true,
  load: async (limits, { dataset }) => (await import('./world')).loadSearch(limits, dataset),
});
