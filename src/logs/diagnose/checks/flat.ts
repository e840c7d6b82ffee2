/** Groups in which every rollout earns the same. That is a symptom, so advice about the tasks comes last. */
import { whole } from '../../../core/format';
import { mean } from '../../../core/math';
import { surelyAbove } from '../chance';
import type { GroupFacts } from '../facts';
import { figure, outOf, where, type Finding } from '../finding';
import { allOf, rewardsOf, type Check, type Context } from './check';

/** The findings that can make a group flat. */
const CAUSES = ['identical', 'zero-field', 'answers', 'empty', 'change', 'truncation', 'repeating'];

const levelOf = ({ rollouts }: GroupFacts): number => rewardsOf(rollouts)[0];

/** The first finding that takes in a good part of these groups. */
function causeOf(flats: GroupFacts[], { found, replies }: Context): Finding | undefined {
  const read = flats.filter(({ rollouts }) => replies.has(rollouts[0]));
  return CAUSES.flatMap((cause) => found.filter(({ kind }) => kind === cause)).find(
    ({ action, rollouts, kind }) => {
      const counts = new Map<number, number>();
      for (const [index] of rollouts) counts.set(index, (counts.get(index) ?? 0) + 1);
      const covered = read.filter((group) => 2 * (counts.get(group.index) ?? 0) >= group.rollouts.length);
      return action && covered.length > 0 && covered.length >= (kind === 'change' ? 0.5 : 0.3) * read.length;
    },
  );
}

/** Some groups of a healthy run are flat by chance, and the more so the smaller they are. */
function severityFor(groups: GroupFacts[], flats: number, unsolved: number): Finding['severity'] {
  const size = mean(groups.map(({ rollouts }) => rollouts.length));
  const reaches = (count: number, share: number): boolean =>
    count === groups.length || surelyAbove(count, groups.length) >= share ** Math.min(1, size / 4);
  if (reaches(unsolved, 0.75)) return 'problem';
  return reaches(unsolved, 0.5) || reaches(flats, 0.8) ? 'warning' : 'note';
}

function adviceFor(
  unsolved: GroupFacts[],
  earlier: GroupFacts[],
  context: Context,
): Pick<Finding, 'detail' | 'action'> {
  const { rewards, replies } = context;
  const [now, before] = [unsolved, earlier].map((groups) => mean(rewardsOf(allOf(groups))));
  if (rewards[0] === rewards[1])
    return {
      detail: `Every reward in the log is ${figure(rewards[0])}.`,
      action: 'Check that the reward function reads the answers.',
    };
  if (earlier.length > 0 && before > now)
    return {
      detail: `The steps before had a mean reward of ${figure(before)}.`,
      action: 'Find out what changed at the first of these steps: the replies, the tasks or the grader.',
    };
  if (!allOf(unsolved).some((one) => replies.get(one)?.size))
    return {
      detail: 'Without their replies, hard tasks cannot be told from a fault in sampling or grading.',
    };
  return {
    detail: 'Copies, empty replies, a length limit and the log’s fields do not explain them.',
    action: 'If their replies really are wrong, try easier tasks, partial credit or larger groups.',
  };
}

export const flat: Check = {
  kind: 'flat',
  isOutgrown: true,
  open(context) {
    const [lowest, highest] = context.rewards;
    // The best reward in a log may be no more than the pay for a format.
    const isAtTop = (group: GroupFacts): boolean =>
      levelOf(group) === highest && (lowest < highest || highest >= 1);
    const isUnsolved = (group: GroupFacts): boolean => group.flat && !isAtTop(group);
    const marked = new Map<GroupFacts, boolean>();
    return {
      marks: (_, group) => marked.get(group) ?? marked.set(group, isUnsolved(group)).get(group)!,
      judge(groups, earlier) {
        const flats = groups.filter((group) => group.flat);
        if (flats.length === 0) return undefined;
        const [unsolved, top] = [flats.filter(isUnsolved), flats.filter(isAtTop)];
        const bottom = unsolved.filter((group) => levelOf(group) === lowest);
        const sits = ({ length }: GroupFacts[], place: string): string[] =>
          length === 0 || lowest === highest
            ? []
            : [`${whole(length)} ${length === 1 ? 'sits' : 'sit'} ${place}`];
        const places = [
          ...sits(bottom, `at the log’s lowest reward (${figure(lowest)})`),
          ...sits(top, `at the log’s highest reward (${figure(highest)})`),
          ...sits(
            unsolved.filter((group) => levelOf(group) !== lowest),
            'between the log’s lowest and highest reward',
          ),
        ];
        const severity = severityFor(groups, flats.length, unsolved.length);
        const cause = causeOf(flats, context) ?? causeOf(unsolved, context);
        const isFaulty = context.found.some((one) => one.severity !== 'note' && CAUSES.includes(one.kind));
        const advice: Pick<Finding, 'detail' | 'action'> = cause
          ? { detail: `Many of them come under “${cause.title}”, so start there.` }
          : severity === 'note' || (isFaulty && earlier.length === 0)
            ? { detail: severity === 'note' ? 'A healthy run has some.' : 'Start with the other findings.' }
            : unsolved.length >= top.length
              ? adviceFor(unsolved, earlier, context)
              : {
                  detail: '',
                  action: `If ${figure(highest)} is full marks and the replies deserve it, those tasks are too easy: filter them out.`,
                };
        return {
          severity,
          title: `Flat rewards: ${outOf(flats.length, groups.length, 'group')}`,
          ...advice,
          detail: [
            'Where all rollouts of a group get the same reward, a group baseline gives them all advantage 0, and they teach nothing.',
            places.length > 0 && `Of these, ${places.join(', and ')}.`,
            advice.detail,
          ]
            .filter(Boolean)
            .join(' '),
          rollouts: where([...unsolved, ...top], () => true),
          follows: cause?.kind,
        };
      },
    };
  },
};
