/** What diagnosis and the charts over time need to know of each rollout. */
import { maximum, ratio, sum } from '../../core/math';
import {
  isFlat,
  rolloutReward,
  turnsOf,
  type Episode,
  type Group,
  type GroupCredit,
  type Rollout,
  type TurnCredit,
} from '../../core/rollout';

export interface RolloutFacts {
  reward: number | null;
  unscored?: string;
  /** The agent's own turns, and their tokens or decisions. */
  turns: number;
  length: number;
  /** Σ length · advantage, and Σ length · |advantage|. */
  push: number;
  effort: number;
  /** Cut by a rule or by a limit on tokens. */
  truncated: boolean;
  outOfTurns: boolean;
  repeats: boolean;
  /** The largest distance from an advantage that the log itself holds. */
  loggedGap?: number;
}

export interface GroupFacts {
  flat: boolean;
  step?: number;
  rollouts: RolloutFacts[];
}

const REPEATED_TURNS = 2;
const LOOP = { characters: 40, times: 4, within: 2000 };

/** A reply that ends by saying the same thing over and over. */
function endsInLoop(text: string): boolean {
  const ending = text.slice(-LOOP.characters);
  return /\p{L}/u.test(ending) && text.slice(-LOOP.within).split(ending).length > LOOP.times;
}

/**
 * An episode that ends, but for a last answer, in turns that repeat earlier ones word for word.
 * Where the environment says that a turn made progress, it does not count as a repeat.
 */
function hasRepeatingTail({ turns, solved }: Episode): boolean {
  const own = turns.filter((turn) => !turn.masked);
  if (solved || own.length === 0) return false;
  if (endsInLoop(own[own.length - 1].action)) return true;
  const repeats = (index: number): boolean => {
    const { action, signals } = own[index];
    return (
      action !== '' && signals?.stalled !== false && own.findIndex((turn) => turn.action === action) < index
    );
  };
  const runEndsAt = (end: number): boolean =>
    end >= REPEATED_TURNS && own.slice(end - REPEATED_TURNS, end).every((_, back) => repeats(end - 1 - back));
  return runEndsAt(own.length) || runEndsAt(own.length - 1);
}

function rolloutFacts(rollout: Rollout, credit: TurnCredit[]): RolloutFacts {
  const { episodes, unscored } = rollout;
  const own = turnsOf(rollout).flatMap((turn, index) =>
    turn.masked ? [] : { turn, advantage: credit[index].advantage },
  );
  // In a long sequence some task nearly always goes wrong, which says little about the rollout.
  const tasks = episodes.filter(({ kind }) => kind === 'solve');
  const inHalf = (test: (episode: Episode) => boolean): boolean =>
    tasks.length > 0 && 2 * tasks.filter(test).length >= tasks.length;
  const gaps = own.flatMap(({ turn, advantage }) =>
    turn.loggedAdvantage === undefined ? [] : Math.abs(turn.loggedAdvantage - advantage),
  );
  return {
    reward: rolloutReward(rollout),
    unscored,
    turns: own.length,
    length: sum(own.map(({ turn }) => turn.tokens)),
    push: sum(own.map(({ turn, advantage }) => turn.tokens * advantage)),
    effort: sum(own.map(({ turn, advantage }) => turn.tokens * Math.abs(advantage))),
    truncated: inHalf(({ stop }) => stop === 'truncated'),
    outOfTurns: inHalf(({ stop }) => stop === 'step-limit'),
    repeats: inHalf(hasRepeatingTail),
    loggedGap: gaps.length > 0 ? maximum(gaps) : undefined,
  };
}

export function factsOf(group: Group, credit: GroupCredit): GroupFacts {
  const rollouts = group.rollouts.map((rollout, index) => rolloutFacts(rollout, credit[index]));
  return { flat: isFlat(group), step: group.step, rollouts };
}

/** Means over some groups, such as those of one step. A mean with nothing to go on is null. */
export interface Totals {
  groups: number;
  rollouts: number;
  reward: number | null;
  length: number;
  /** Over tokens or decisions, as a token-mean loss weights it. */
  meanAdvantage: number;
  flatShare: number;
  truncatedShare: number;
  unscoredShare: number;
}

export function totalsOf(groups: GroupFacts[]): Totals {
  const rollouts = groups.flatMap((group) => group.rollouts);
  const scored = rollouts.filter(({ reward }) => reward !== null);
  const total = (name: 'reward' | 'length' | 'push', among: RolloutFacts[]): number =>
    sum(among.map((rollout) => rollout[name]!));
  return {
    groups: groups.length,
    rollouts: rollouts.length,
    reward: scored.length > 0 ? total('reward', scored) / scored.length : null,
    length: ratio(total('length', rollouts), rollouts.length),
    meanAdvantage: ratio(total('push', scored), total('length', scored)),
    flatShare: ratio(groups.filter(({ flat }) => flat).length, groups.length),
    truncatedShare: ratio(
      rollouts.filter(({ truncated, outOfTurns }) => truncated || outOfTurns).length,
      rollouts.length,
    ),
    unscoredShare: ratio(rollouts.length - scored.length, rollouts.length),
  };
}
