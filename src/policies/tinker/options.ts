import * as z from 'zod';
import { integerSetting, switchSetting } from '../../core/settings';

/** A run keeps these, as it keeps its config. */
export const adapterOptions = z.object({
  rank: integerSetting({
    title: 'LoRA rank',
    help: 'The size of the adapter that is trained.',
    min: 1,
    max: 256,
    initial: 8,
  }),
  replyTokens: integerSetting({
    title: 'Tokens per reply',
    help: 'The longest reply, reasoning included.',
    min: 1,
    max: 200_000,
    initial: 256,
  }),
  scoreCutReplies: switchSetting({
    title: 'Score cut replies',
    help: 'Play a reply that the limit cut as far as it got, and one with no room as empty. Off leaves the rollout unscored.',
    initial: false,
  }),
  contextTokens: integerSetting({
    title: 'Context',
    help: "The most tokens in one task's dialogue. 0 is the model's own limit.",
    min: 0,
    max: 10_000_000,
    initial: 0,
  }),
});

export type AdapterOptions = z.output<typeof adapterOptions>;
