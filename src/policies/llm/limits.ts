import * as z from 'zod';
import { integerSetting, switchSetting } from '../../core/settings';

/** Seconds to wait for a list of models. */
export const LIST_TIMEOUT = 15;

/** What a run may spend. Kept out of the config, as it belongs to the user and not to the experiment. */
export const limitOptions = z.strictObject({
  maxRequests: integerSetting({
    title: 'Request budget',
    help: "Retries and the judge's requests count too.",
    min: 1,
    max: 1_000_000,
    initial: 600,
  }),
  maxTokens: integerSetting({
    title: 'Token budget',
    help: 'Input and output. A request that could pass it is not sent.',
    min: 1,
    max: 1_000_000_000,
    initial: 1_000_000,
  }),
  replyTokens: integerSetting({
    title: 'Tokens per reply',
    help: 'The longest reply, reasoning included.',
    min: 1,
    max: 200_000,
    initial: 2000,
  }),
  concurrency: integerSetting({
    title: 'Requests at once',
    help: 'How many rollouts of a batch play side by side.',
    min: 1,
    max: 64,
    initial: 4,
  }),
  timeout: integerSetting({
    title: 'Time-out',
    help: 'Seconds to wait for one reply.',
    min: 1,
    max: 3600,
    initial: 180,
  }),
  retries: integerSetting({
    title: 'Retries',
    help: 'After a rate limit, a server error or a time-out.',
    max: 10,
    initial: 3,
  }),
  scoreCutReplies: switchSetting({
    title: 'Score cut replies',
    help: 'Score a reply that the token limit cut as a malformed one. Off leaves its rollout unscored.',
    initial: false,
  }),
});

export type Limits = z.output<typeof limitOptions>;
