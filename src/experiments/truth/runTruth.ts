/** What the forks of a recorded run show so far. No tfjs and no requests here, so the page can use it. */
import * as z from 'zod';
import { range, sum } from '../../core/math';
import { deriveSeed } from '../../core/rng';
import { turnOutcome, turnsOf, type Rollout, type Turn } from '../../core/rollout';
import { sourceOf } from '../../envs/own/host';
import type { Job } from '../../policies/llm/job';
import { isScored } from '../../training/players/llmRun';
import type { Run } from '../../training/run';
import { samplesAlong, spanOf, valueAlong, type Continuation, type Valued } from './values';

/** One continuation of a recorded rollout. It was paid for, so this is a stored format. */
export const forkSchema = z.object({
  /** The `nameOf` the rollout that it follows up to `point`. */
  of: z.string(),
  point: z.int().nonnegative(),
  /** From the last followed turn on, since that turn's luck is drawn again. */
  turns: z.array(
    z.object({
      observation: z.string(),
      action: z.string(),
      reasoning: z.string().optional(),
      reward: z.record(z.string(), z.number()),
      score: z.number().optional(),
      tokens: z.number(),
      signals: z.object({ verdict: z.string().optional() }).optional(),
    }),
  ),
  closing: z.string().optional(),
  /** An unfinished one goes on from its turns. */
  isDone: z.boolean(),
});
export type StoredFork = z.output<typeof forkSchema>;
export type Forks = Record<string, StoredFork>;

/** The usual practice, which the requests are compared with. */
export const USUAL_FORKS = 16;

export interface RolloutTruth extends Valued {
  /** Among the run's samples, and in that group. */
  group: number;
  rollout: number;
  name: string;
  /** The task's own score. */
  reward: number;
  isLoss: boolean;
  /** Forks begun at each point. */
  tried: number[];
  /** Play from the decisive turn on that ended the other way, if there was any. */
  contrast?: { turns: Turn[]; closing?: string; reward: number };
}

type Play = Continuation & { turns: Turn[]; closing?: string };

const names = new WeakMap<Rollout, string>();

/** It depends on all that was said, so the forks of one rollout are never taken for another's. */
function nameOf(group: string, index: number, rollout: Rollout): string {
  if (!names.has(rollout)) {
    const said = JSON.stringify(turnsOf(rollout).map(({ observation, action }) => [observation, action]));
    names.set(rollout, [0, 1].map((seed) => deriveSeed(seed, group, index, said).toString(36)).join('-'));
  }
  return names.get(rollout)!;
}

/** All else that forks depend on. Those played under other conditions are kept apart. */
export function conditionsOf(
  run: Run,
  { prompts, temperature }: Pick<Job, 'prompts' | 'temperature'>,
): unknown {
  const { environment, seed, sequence, truncation } = run.config;
  const [first] = run.samples.flatMap(({ group: { id, rollouts } }) =>
    rollouts.flatMap((rollout, index) => (isScored(rollout) ? nameOf(id, index, rollout) : [])),
  );
  return [run.player, sourceOf(run.dataset) ?? environment, seed, sequence, truncation, first, prompts, temperature ?? null];
}

function playOf(turns: Turn[], rest: Omit<Play, 'turns' | 'actions' | 'rewards'>): Play {
  const actions = turns.map(({ action }) => action);
  return { ...rest, turns, actions, rewards: turns.map(turnOutcome) };
}

function contrastOf(own: Play, plays: Play[], turn: number, sign: number): RolloutTruth['contrast'] {
  const lead = (play: Play): number => sign * (sum(own.rewards) - sum(play.rewards));
  const through = samplesAlong(own, plays)[turn];
  const [other] = through
    .filter((play) => play.actions[turn] !== own.actions[turn] && lead(play) > 0)
    .sort((a, b) => lead(b) - lead(a) || a.turns.length - b.turns.length);
  return other && { turns: other.turns.slice(turn), closing: other.closing, reward: sum(other.rewards) };
}

/** For every scored rollout of the run. */
export function truthOf({ samples }: Pick<Run, 'samples'>, forks: Forks): RolloutTruth[] {
  const stored = Object.values(forks);
  const groups = samples.map(({ group: { id, rollouts } }) =>
    [...rollouts.entries()]
      .filter(([, record]) => isScored(record))
      .map(([rollout, record]) => {
        const [name, turns] = [nameOf(id, rollout, record), [...turnsOf(record)]];
        const begun = stored.filter((fork) => fork.of === name);
        const done = begun.filter(({ isDone }) => isDone);
        return {
          name,
          own: playOf(turns, { rollout, from: 0, isFork: false, closing: record.episodes.at(-1)?.closing }),
          forked: done.map(({ point, turns: later, closing }) =>
            playOf([...turns.slice(0, Math.max(0, point - 1)), ...later], {
              rollout,
              from: point,
              isFork: true,
              closing,
            }),
          ),
          tried: range(turns.length + 1).map((point) => begun.filter((fork) => fork.point === point).length),
        };
      }),
  );
  const plays = groups.map((group) => group.flatMap(({ own, forked }) => [own, ...forked]));
  const span = spanOf(plays.flat());
  return groups.flatMap((members, group) =>
    members.map(({ name, own, tried }): RolloutTruth => {
      const valued = valueAlong(own, plays[group], span, tried);
      const { decisive, credits } = valued;
      const reward = sum(own.rewards);
      return {
        ...valued,
        ...{ group, rollout: own.rollout, name, reward, tried, isLoss: reward < (span[0] + span[1]) / 2 },
        contrast:
          decisive === undefined
            ? undefined
            : contrastOf(own, plays[group], decisive, Math.sign(credits[decisive].mean)),
      };
    }),
  );
}

/** The requests of `USUAL_FORKS` forks before every turn, if each were as long as what it replaces. */
export function usualRequests(truths: RolloutTruth[]): number {
  return sum(truths.map(({ credits: { length } }) => (USUAL_FORKS * length * (length + 1)) / 2));
}
