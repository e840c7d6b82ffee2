/** What the forks of a recorded run show so far. No tfjs and no requests here, so the page can use it. */
import * as z from 'zod';
import { range, sum } from '../../core/math';
import { deriveSeed } from '../../core/rng';
import { turnOutcome, turnsOf, type Rollout, type Turn } from '../../core/rollout';
import { sourceOf } from '../../envs/own/host';
import type { Prompting } from '../../policies/llm/prompts';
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

/** Users come for the turn that lost, so wins get forks in only one round of so many while losses need them. */
const WINS_EVERY = 4;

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

/** All else that forks depend on. Those played under other conditions are kept apart. Stored forks are found by it. */
export function conditionsOf(run: Run, { prompts, temperature }: Prompting): unknown {
  const { environment, seed, sequence, truncation } = run.config;
  const world = sourceOf(run.dataset) ?? environment;
  return [run.player, world, seed, sequence, truncation, prompts, temperature ?? null];
}

/**
 * The name that this run's spending is kept under, as several runs may share their conditions. It is that of one of its
 * rollouts. A resumed run may score an earlier rollout, so a name that is in use comes first.
 */
export function accountOf({ samples }: Pick<Run, 'samples'>, isInUse: (name: string) => boolean): string {
  const own = samples.flatMap(({ group: { id, rollouts } }) =>
    rollouts.flatMap((rollout, index) => (isScored(rollout) ? nameOf(id, index, rollout) : [])),
  );
  return own.find(isInUse) ?? own[0];
}

function playOf(turns: Turn[], rest: Omit<Play, 'turns' | 'actions' | 'rewards'>): Play {
  const actions = turns.map(({ action }) => action);
  return { ...rest, turns, actions, rewards: turns.map(turnOutcome) };
}

/** Every round looks at all forks again, and a finished one never changes. */
const finished = new WeakMap<StoredFork, Play>();

function playOfFork(fork: StoredFork, rollout: number, followed: Turn[]): Play {
  if (!finished.has(fork)) {
    const turns = [...followed.slice(0, Math.max(0, fork.point - 1)), ...fork.turns];
    finished.set(fork, playOf(turns, { rollout, from: fork.point, isFork: true, closing: fork.closing }));
  }
  return finished.get(fork)!;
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
          forked: done.map((fork) => playOfFork(fork, rollout, turns)),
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

/** The forks to play next: at least `together` of them, unless no doubt is left. */
export function forksDue(
  truths: RolloutTruth[],
  forks: Forks,
  round: number,
  together: number,
): { truth: RolloutTruth; point: number; id: string }[] {
  const doubted = truths.filter(({ doubt }) => doubt !== undefined);
  const losses = doubted.filter(({ isLoss }) => isLoss);
  const served = losses.length > 0 && round % WINS_EVERY > 0 ? losses : doubted;
  const count = Math.max(2, Math.ceil(together / served.length));
  return served.flatMap((truth) => {
    const point = truth.doubt!;
    const ids = range(truth.tried[point] + count).map((number) => `${truth.name}/${point}/${number}`);
    return ids.filter((id) => !forks[id]).map((id) => ({ truth, point, id }));
  });
}

/** The requests of `USUAL_FORKS` forks before every turn, if each were as long as what it replaces. */
export function usualRequests(truths: RolloutTruth[]): number {
  return sum(truths.map(({ credits: { length } }) => (USUAL_FORKS * length * (length + 1)) / 2));
}
