/** A step's rollouts as a trainer saw them, and the advantages that it logged. */
import { bucketed } from '../../../core/lists';
import { maximum, sum } from '../../../core/math';
import { turnReward, turnsOf, type Reward, type Rollout, type Turn } from '../../../core/rollout';
import type { Opened } from '../../inspect/open';
import type { GroupFacts } from '../facts';

/** Below this, a difference comes from ε or from a log that rounds. */
export const NEARLY = 6e-3;

export interface Row {
  /** Its group's number within the step. */
  group: number;
  facts: GroupFacts;
  /** Its place in that group. */
  at: number;
  /** Rises in the order in which rows were written. */
  place: number;
  /** For an unscored rollout, what the log gives it, or 0. */
  reward: number;
  parts: Reward;
  lastReward: number;
  turns: number;
  tokens: number;
  isScored: boolean;
  isPeer: boolean;
  isCut: boolean;
  /** One for each of the agent's turns. A trainer may or may not zero what it masks, so only peers have any. */
  logged: (number | undefined)[];
  /** What float32 may add to its advantage. */
  slack: number;
}

export const ownTurns = (rollout: Rollout): Turn[] => turnsOf(rollout).filter(({ masked }) => !masked);

function partsOf(turns: readonly Turn[]): Reward {
  const parts: Reward = Object.create(null);
  for (const { reward } of turns) for (const part in reward) parts[part] = (parts[part] ?? 0) + reward[part];
  return parts;
}

/** In float32 the mean of equal rewards such as 0.7 is off by a rounding error, which is then divided by an ε of 1e-6. */
const flatSlack = (reward: number): number =>
  Number.isInteger(reward * 1024) ? 0 : Math.min(1, 0.25 * Math.abs(reward));

export function rowsOf(log: Opened, step: GroupFacts[]): Row[] {
  return step.flatMap((facts, group) => {
    const places = log.placesOf(facts.index);
    return log.groups[facts.index].rollouts.map((rollout, at): Row => {
      const [all, own] = [turnsOf(rollout), ownTurns(rollout)];
      const reward = rollout.loggedReward ?? sum(all.map(turnReward));
      const isScored = rollout.unscored === undefined;
      return {
        ...{ group, facts, at, reward, isScored },
        place: places[at],
        parts: partsOf(all),
        lastReward: all.length > 0 ? turnReward(own.at(-1) ?? all.at(-1)!) : 0,
        turns: own.length,
        tokens: sum(own.map(({ tokens }) => tokens)),
        isPeer: isScored && own.length > 0,
        isCut: rollout.episodes.some(({ stop }) => stop === 'truncated'),
        logged: isScored ? own.map(({ loggedAdvantage }) => loggedAdvantage) : [],
        slack: facts.flat ? flatSlack(reward) : 0,
      };
    });
  });
}

/** A row's advantage, or one for each of its turns. */
export type Predicted = number | number[];

/** The largest distance from a logged advantage, or Infinity if one is not near. */
export function gapOf({ logged, slack }: Pick<Row, 'logged' | 'slack'>, predicted: Predicted): number {
  return maximum(
    logged.map((one, turn) => {
      const value = typeof predicted === 'number' ? predicted : predicted[turn];
      const gap = one === undefined ? 0 : Math.abs(one - value);
      return gap <= NEARLY + slack + 1e-3 * Math.abs(value) ? gap : Infinity;
    }),
    0,
  );
}

export const variesByTurn = ({ logged }: Row): boolean => new Set(logged).size > 1;
export const inGroups = (rows: Row[]): Row[][] => bucketed(rows, ({ facts }) => facts);
export const placeOf = ({ facts, at }: Row): [number, number] => [facts.index, at];
