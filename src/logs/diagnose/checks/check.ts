/** What a check is given, and what several of them share. */
import { bestFirst, bucketed } from '../../../core/lists';
import { mean } from '../../../core/math';
import type { GroupFacts, RolloutFacts } from '../facts';
import { figure, outOf, where, type Finding } from '../finding';
import type { Named } from '../measures';
import type { Replies } from '../replies';

export interface Context {
  catalogue: Named[];
  /** Of the groups whose text was read. In a large log those are a sample. */
  replies: Replies;
  /** The field that holds the right answer. */
  reference?: string;
  /** The lowest and the highest reward of the whole log. */
  rewards: [number, number];
  /** It is not one of the lab's own runs. */
  isForeign: boolean;
  /** What has been found so far. */
  found: Finding[];
}

export type Found = Omit<Finding, 'kind'>;

export interface Judge {
  /** Marks the rollouts that it is about, by which a stretch of steps is found. */
  marks?(rollout: RolloutFacts, group: GroupFacts): boolean;
  /** `earlier` are the groups before a stretch, when `groups` are one. */
  judge(groups: GroupFacts[], earlier: GroupFacts[]): Found | undefined;
}

export interface Check {
  kind: string;
  /** It sees only the groups whose text was read. */
  readsText?: boolean;
  /** A run may start like this and learn its way out, so a stretch at the start is no finding of its own. */
  isOutgrown?: boolean;
  /** `groups` are all that it will be asked about. */
  open(context: Context, groups: GroupFacts[]): Judge;
}

export function severityOf(share: number): Finding['severity'] {
  return share >= 0.5 ? 'problem' : share >= 0.15 ? 'warning' : 'note';
}

export function commonest<Value>(values: Value[]): Value {
  return bestFirst(
    bucketed(values, (value) => value),
    ({ length }) => length,
  )[0][0];
}

export const allOf = (groups: GroupFacts[]): RolloutFacts[] => groups.flatMap((group) => group.rollouts);
export const rewardsOf = (rollouts: RolloutFacts[]): number[] =>
  rollouts.flatMap(({ reward }) => reward ?? []);

/** The rollouts that take part in their group's baseline. */
export const peersOf = ({ rollouts }: GroupFacts): RolloutFacts[] => rollouts.filter(({ isPeer }) => isPeer);

/** Some rollouts, and the others. */
export interface Split {
  found: RolloutFacts[];
  rest: RolloutFacts[];
}

/** A judge that counts the rollouts of some kind, and speaks once their share reaches `from`. */
export function counting(
  marks: (rollout: RolloutFacts) => boolean,
  title: string,
  describe: (split: Split, earlier: GroupFacts[]) => Pick<Found, 'detail'> & Partial<Found>,
  from = 0,
): Judge {
  return {
    marks,
    judge(groups, earlier) {
      const all = allOf(groups);
      const found = all.filter(marks);
      const share = found.length / all.length;
      if (found.length === 0 || share < from) return undefined;
      return {
        severity: severityOf(share),
        title: `${title}: ${outOf(found.length, all.length, 'rollout')}`,
        rollouts: where(groups, marks),
        ...describe({ found, rest: all.filter((one) => !marks(one)) }, earlier),
      };
    },
  };
}

/** The mean reward of each side, if both have one. */
export function meanRewards({ found, rest }: Split): number[] | undefined {
  const sides = [found, rest].map(rewardsOf);
  return sides.every(({ length }) => length > 0) ? sides.map(mean) : undefined;
}

export function comparedReward(split: Split): string {
  const [theirs, others] = meanRewards(split)?.map(figure) ?? [];
  return theirs ? ` Their mean reward is ${theirs}, against ${others} for the rest.` : '';
}

export function doesBetter(split: Split): boolean {
  const [theirs, others] = meanRewards(split) ?? [0, 0];
  return theirs > others + 1e-9;
}
