import type { Rng } from '../../core/rng';
import type { Turn } from '../../core/rollout';
import type { TruncationOptions } from './options';

export interface RuleContext {
  rule: Rule;
  options: TruncationOptions;
  /** The task's own window, and what a stall means in it. */
  stall?: { window: number; meaning: string };
  rng: Rng;
}

export interface Rule {
  name: string;
  title: string;
  /** What it looks at: the environment's progress signals, or the actions as text. */
  reads?: 'signals' | 'actions';
  /** A reply with no action ends the episode, instead of being asked for again. */
  strict?: boolean;
  /** The settings that it reads. A user who sets another is told so. */
  uses?: (keyof TruncationOptions)[];
  /** Looks at an episode's turns so far, and gives the reason to cut after the last, if any. */
  check(turns: readonly Turn[], context: RuleContext): string | undefined;
}

export function reasonToCut(turns: readonly Turn[], context: RuleContext): string | undefined {
  return turns[turns.length - 1].signals?.exempt ? undefined : context.rule.check(turns, context);
}
