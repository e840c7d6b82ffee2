/** What a check is given, and what several of them share. */
import { bestFirst, bucketed, flatMapped } from '../../../core/lists';
import { mean, ratio } from '../../../core/math';
import { sampleVariance } from '../../../core/statistics';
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

export const allOf = (groups: GroupFacts[]): RolloutFacts[] => flatMapped(groups, (group) => group.rollouts);
export const rewardsOf = (rollouts: RolloutFacts[]): number[] =>
  rollouts.map(({ reward }) => reward).filter((reward) => reward !== null);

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

export function comparedReward({ found, rest }: Split): string {
  const [theirs, others] = [found, rest].map(rewardsOf);
  if (theirs.length === 0 || others.length === 0) return '';
  return ` Their mean reward is ${figure(mean(theirs))}, against ${figure(mean(others))} for the rest.`;
}

/** The mean reward of those found less that of the rest, in standard errors. 0 if there is too little to compare. */
export function leadOf({ found, rest }: Split): number {
  const [theirs, others] = [found, rest].map(rewardsOf);
  if (Math.min(theirs.length, others.length) < 2) return 0;
  const variance = sampleVariance([...theirs, ...others]);
  return ratio(
    mean(theirs) - mean(others),
    Math.sqrt(variance / theirs.length + variance / others.length) + 1e-9,
  );
}
