/** Whether the reward follows the log's own reference answers. */
import { whole } from '../../../core/format';
import { bestFirst } from '../../../core/lists';
import { mean } from '../../../core/math';
import { correlation, surelyAbove } from '../chance';
import type { GroupFacts, RolloutFacts } from '../facts';
import { figure, outOf, where } from '../finding';
import { readingOf } from '../measures';
import type { Check, Context, Found } from './check';

const FEWEST = 4;

interface Graded {
  rollout: RolloutFacts;
  isRight: boolean;
  isWrong: boolean;
  /** Its reward, or the part of it that is held against the answers. */
  value: number;
  isPaid: boolean;
}

/** A reward may have parts for style or length, so the part that follows the answers best is the one that is judged. */
function gradedIn({ replies, catalogue, rewards }: Context, groups: GroupFacts[]): Graded[] {
  const places = groups.flatMap((group) =>
    group.rollouts.flatMap((rollout) =>
      rollout.isPeer && replies.get(rollout)!.grade ? { rollout, group } : [],
    ),
  );
  const grades = places.map(({ rollout }) => replies.get(rollout)!.grade);
  const rights = grades.map((grade) => Number(grade === 'right'));
  const [total, ...parts] = [
    'reward',
    ...catalogue.map(({ name }) => name).filter((name) => name.startsWith('part.')),
  ].map((name) => {
    const read = readingOf(name);
    return places.map(({ rollout, group }) => Number(read(rollout, group)));
  });
  const [values] = bestFirst([total, ...parts.filter((part) => correlation(part, rights) > 0.5)], (own) =>
    correlation(own, rights),
  );
  const means = [0, 1].map((right) => mean(values.filter((_, at) => rights[at] === right)));
  // Where all earn the same, only a full 1 can be taken for paid.
  const bar = rewards[0] === rewards[1] ? 1 - 1e-9 : mean(means);
  return places.map(({ rollout }, at) => ({
    rollout,
    isRight: grades[at] === 'right',
    isWrong: grades[at] === 'wrong',
    value: values[at],
    isPaid: values[at] > bar,
  }));
}

export const answers: Check = {
  kind: 'answers',
  readsText: true,
  open(context, all) {
    const { reference } = context;
    const graded = new Map(reference ? gradedIn(context, all).map((one) => [one.rollout, one]) : []);
    const valuesOf = (some: Graded[]): number[] => some.map(({ value }) => value);
    const likeness = (some: Graded[], side: 'isRight' | 'isPaid'): number =>
      correlation(
        valuesOf(some),
        some.map((one) => Number(one[side])),
      );
    return {
      marks: (rollout) => graded.get(rollout)?.isRight !== graded.get(rollout)?.isPaid,
      judge(groups) {
        const own = groups.flatMap(({ rollouts }) =>
          rollouts.flatMap((rollout) => graded.get(rollout) ?? []),
        );
        const [right, others] = [own.filter((one) => one.isRight), own.filter((one) => !one.isRight)];
        if (Math.min(right.length, others.length) < FEWEST) return undefined;
        const agreement = likeness(own, 'isRight');
        // A graded reward has no line between paid and unpaid, so it is blamed only for ignoring the answers.
        const isPassOrFail = likeness(own, 'isPaid') > 0.93 || new Set(valuesOf(own)).size === 1;
        if (!isPassOrFail && agreement + 2 / Math.sqrt(own.length) > 0.3) return undefined;
        const [unpaid, undeserved] = [right.filter((one) => !one.isPaid), others.filter((one) => one.isPaid)];
        const wrong = others.filter((one) => one.isWrong);
        const overpaid = wrong.filter((one) => one.isPaid);
        const reaches = (some: Graded[], among: Graded[], share: number): boolean =>
          some.length >= FEWEST && surelyAbove(some.length, among.length) >= share;
        const placesOf = (some: Graded[]): ReturnType<typeof where> => {
          const rollouts = new Set(some.map(({ rollout }) => rollout));
          return where(groups, (rollout) => rollouts.has(rollout));
        };
        const [theirs, rest] = [right, others].map((some) =>
          figure(mean(some.map(({ rollout }) => rollout.reward!))),
        );
        const means = `Replies that end in the reference, ${reference}, have a mean reward of ${theirs}, and the others ${rest}.`;
        const shared: Pick<Found, 'severity' | 'fields'> = {
          severity: agreement < 0.4 ? 'problem' : 'warning',
          fields: [reference!],
        };

        if (reaches(unpaid, right, 0.13) && reaches(undeserved, others, 0.13))
          return {
            ...shared,
            title: `The reward ${agreement < 0.4 ? 'ignores' : 'often misses'} whether the reply holds ${reference}: ${outOf(unpaid.length + undeserved.length, own.length, 'rollout')} disagree`,
            detail: `${whole(unpaid.length)} replies end in the reference and score low, and ${whole(undeserved.length)} do not and score high. ${means} Scores that belong to other rows look like this.`,
            action:
              'Check that scores come back in the order of their rollouts, and that each is graded against its own reference.',
            rollouts: placesOf([...unpaid, ...undeserved]),
          };
        if (reaches(unpaid, right, 0.3))
          return {
            ...shared,
            title: `Right answers go unrewarded: ${outOf(unpaid.length, right.length, 'rollout')} that end in ${reference}`,
            detail: `They score no better than wrong answers. ${means}`,
            action: 'Run the reward function on a few of these replies: it may expect another answer format.',
            rollouts: placesOf(unpaid),
          };
        if (reaches(overpaid, wrong, 0.3))
          return {
            ...shared,
            title: `Wrong answers are rewarded: ${outOf(overpaid.length, wrong.length, 'rollout')} that state another number than ${reference}`,
            detail: `They score as well as right answers. ${means}`,
            action: 'Run the reward function on a few of these replies, to see what it accepts.',
            rollouts: placesOf(overpaid),
          };
        return undefined;
      },
    };
  },
};
