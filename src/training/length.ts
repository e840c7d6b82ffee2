/** When a run ends, and changing that while it is under way. */
import { queryCost } from '../algorithms/rewards/settle';
import { range } from '../core/math';
import type { Position } from './checkpoint';
import type { Config } from './config/schema';
import type { Run } from './run';

/** The settings that say when a run ends. They alone may change once it has begun. */
export const LENGTH_SETTINGS = ['updates', 'maxTokens'];

export type Length = Pick<Config, 'updates' | 'maxTokens'>;
type Spent = Pick<Position, 'update' | 'decisions'>;

export const START: Position = { update: 0, decisions: 0, rollouts: 0 };

export function isOver({ updates, maxTokens }: Length, { update, decisions }: Spent = START): boolean {
  return update >= updates || (maxTokens > 0 && decisions >= maxTokens);
}

/** From 0 to 1, by whichever limit is nearer. */
export function shareDone({ updates, maxTokens }: Length, { update, decisions }: Spent = START): number {
  return Math.min(1, Math.max(update / Math.max(1, updates), maxTokens > 0 ? decisions / maxTokens : 0));
}

/** Whether the update after `at` is the first, or should complete another tenth of the run. */
export function endsTenth(length: Length, at: Spent): boolean {
  if (at.update === 0) return true;
  const next = { update: at.update + 1, decisions: at.decisions * (1 + 1 / at.update) };
  const tenths = (spent: Spent): number => Math.floor(10 * shareDone(length, spent) + 1e-9);
  return tenths(next) > tenths(at);
}

/**
 * The run, to go on to another length. An unbroken run of its config has the same past.
 * The cost warm-up is a share of the run, so where a new length would have priced that past
 * differently, the share changes to end the warm-up at the same point.
 */
export function withLength(run: Run, { updates, maxTokens }: Length): Run {
  const { config, checkpoint = run.adapter ?? START } = run;
  const { rewards } = config;
  const longer = { ...config, updates, maxTokens };
  const past = range(checkpoint.update).map((update) => ({
    update,
    decisions: (checkpoint.decisions * update) / checkpoint.update,
  }));
  const costAt = (length: Length, at: Spent): number => queryCost(shareDone(length, at), rewards);
  if (past.every((at) => costAt(config, at) === costAt(longer, at))) return { ...run, config: longer };

  const stretch = shareDone(longer, checkpoint) / shareDone(config, checkpoint);
  const costWarmup = Math.min(1, rewards.costWarmup * stretch);
  // A kept group is forked at its share of the run, which must go with the new warm-up.
  const samples = run.samples.map(({ origin, ...sample }) => ({
    ...sample,
    ...(origin && {
      origin: { ...origin, spec: { ...origin.spec, progress: origin.spec.progress * stretch } },
    }),
  }));
  return { ...run, config: { ...longer, rewards: { ...rewards, costWarmup } }, samples };
}
