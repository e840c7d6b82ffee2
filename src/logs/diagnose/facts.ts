/** What diagnosis and the charts over time need to know of each rollout. */
import { ratio } from '../../core/math';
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
import { isStandIn } from '../read/messages';
import { hasRepeatingTail } from '../read/repeats';

export interface RolloutFacts {
  reward: number | null;
  /** As it was recorded. It may lack its text. */
  recorded: Rollout;
  /** It has a reward and something to train on, so it takes part in its group's baseline. */
  isPeer: boolean;
  /** The mean over its tokens. */
  advantage: number;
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
  /** The largest distance from an advantage that the log itself holds. It is not finite if one of those is not. */
  loggedGap?: number;
}

export interface GroupFacts {
  /** Its place in the log. */
  index: number;
  id: string;
  task: string;
  flat: boolean;
  step?: number;
  rollouts: RolloutFacts[];
}

function rolloutFacts(rollout: Rollout, credit: TurnCredit[], recorded: Rollout): RolloutFacts {
  let turns = 0;
  let length = 0;
  let push = 0;
  let effort = 0;
  let last: number | undefined;
  let loggedGap: number | undefined;
  const all = turnsOf(rollout);
  for (let index = 0; index < all.length; index++) {
    const turn = all[index];
    if (turn.masked) continue;
    // A log's own advantage may be NaN, which has a finding of its own and would spoil every mean.
    const advantage = (last = Number.isFinite(credit[index].advantage) ? credit[index].advantage : 0);
    turns += isStandIn(turn) ? 0 : 1;
    length += turn.tokens;
    push += turn.tokens * advantage;
    effort += turn.tokens * Math.abs(advantage);
    if (turn.loggedAdvantage !== undefined)
      loggedGap = Math.max(loggedGap ?? 0, Math.abs(turn.loggedAdvantage - advantage));
  }
  // In a long sequence some task nearly always goes wrong, which says little about the rollout.
  const tasks = rollout.episodes.filter(({ kind }) => kind === 'solve');
  const inHalf = (test: (episode: Episode) => boolean): boolean =>
    tasks.length > 0 && 2 * tasks.filter(test).length >= tasks.length;
  const reward = rolloutReward(rollout);
  return {
    reward,
    recorded,
    isPeer: reward !== null && last !== undefined,
    advantage: length > 0 ? push / length : (last ?? 0),
    turns,
    length,
    push,
    effort,
    truncated: inHalf(({ stop }) => stop === 'truncated'),
    outOfTurns: inHalf(({ stop }) => stop === 'step-limit'),
    repeats: inHalf((episode) => episode.repeats ?? hasRepeatingTail(episode)),
    loggedGap,
  };
}

/** `group` is `recorded` as a scoring and the user's edits leave it. */
export function factsOf(group: Group, credit: GroupCredit, recorded: Group, index: number): GroupFacts {
  const rollouts = group.rollouts.map((rollout, at) =>
    rolloutFacts(rollout, credit[at], recorded.rollouts[at]),
  );
  return {
    index,
    id: group.id,
    task: group.task ?? group.id,
    flat: isFlat(group),
    step: group.step,
    rollouts,
  };
}

/** Means over some groups, such as those of one step. A mean with nothing to go on is null. */
export interface Totals {
  groups: number;
  rollouts: number;
  /** The agent's own. */
  turns: number;
  reward: number | null;
  length: number;
  /** Over tokens or decisions, as a token-mean loss weights it. */
  meanAdvantage: number;
  flatShare: number;
  truncatedShare: number;
  unscoredShare: number;
}

export function totalsOf(groups: GroupFacts[]): Totals {
  let [rollouts, scored, turns, reward, length, scoredLength, push, cut] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (const group of groups) {
    for (const rollout of group.rollouts) {
      rollouts++;
      turns += rollout.turns;
      length += rollout.length;
      if (rollout.truncated || rollout.outOfTurns) cut++;
      if (rollout.reward === null) continue;
      scored++;
      reward += rollout.reward;
      scoredLength += rollout.length;
      push += rollout.push;
    }
  }
  return {
    groups: groups.length,
    rollouts,
    turns,
    reward: scored > 0 ? reward / scored : null,
    length: ratio(length, rollouts),
    meanAdvantage: ratio(push, scoredLength),
    flatShare: ratio(groups.filter(({ flat }) => flat).length, groups.length),
    truncatedShare: ratio(cut, rollouts),
    unscoredShare: ratio(rollouts - scored, rollouts),
  };
}
