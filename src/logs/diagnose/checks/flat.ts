/** Groups in which every rollout earns the same. That is a symptom, so advice about the tasks comes last. */
import { whole } from '../../../core/format';
import { mean } from '../../../core/math';
import { surelyAbove } from '../chance';
import type { GroupFacts } from '../facts';
import { figure, outOf, where, type Finding } from '../finding';
import { allOf, rewardsOf, type Check, type Context } from './check';

/** The findings that always make a group flat, and those that can. */
const SURE_CAUSES = ['identical', 'zero-field'];
const CAUSES = [...SURE_CAUSES, 'answers', 'empty', 'change', 'truncation', 'repeating'];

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
  if (rewards[1] > 0 && rewards[1] < 0.5 && earlier.length === 0)
    return {
      detail: `No rollout earns more than ${figure(rewards[1])}.`,
      action: 'Check that the reward function can give full marks to a right answer.',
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
    detail: 'No copies, empty replies, length limit or field was found to explain them.',
    action: 'If their replies really are wrong, try easier tasks, partial credit or larger groups.',
  };
}

/** Where on the log's scale the flat groups are. */
function levelsOf(flats: GroupFacts[], [lowest, highest]: Context['rewards']): string {
  const places = {
    [`at the log’s lowest reward (${figure(lowest)})`]: (level: number) => level === lowest,
    [`at the log’s highest reward (${figure(highest)})`]: (level: number) => level === highest,
    'between the log’s lowest and highest reward': (level: number) => level > lowest && level < highest,
  };
  const listed = Object.entries(places).flatMap(([place, holds]) => {
    const { length } = flats.map(levelOf).filter(holds);
    return length > 0 ? `${whole(length)} ${length === 1 ? 'sits' : 'sit'} ${place}` : [];
  });
  return lowest < highest ? `Of these, ${new Intl.ListFormat('en').format(listed)}.` : '';
}

export const flat: Check = {
  kind: 'flat',
  isOutgrown: true,
  open(context, all) {
    const [lowest, highest] = context.rewards;
    // A small best reward may be no more than the pay for a format.
    const isFullMarks = highest >= 0.5 || (highest <= 0 && lowest < highest);
    const isSolved = (group: GroupFacts): boolean => isFullMarks && levelOf(group) === highest;
    const unsolvedGroups = new Set(all.filter((group) => group.flat && !isSolved(group)));
    return {
      marks: (_, group) => unsolvedGroups.has(group),
      judge(groups, earlier) {
        const flats = groups.filter((group) => group.flat);
        if (flats.length === 0) return undefined;
        const [unsolved, solved] = [flats.filter((group) => !isSolved(group)), flats.filter(isSolved)];
        const severity = severityFor(groups, flats.length, unsolved.length);
        const cause = causeOf(flats, context) ?? causeOf(unsolved, context);
        const advise = (): Pick<Finding, 'detail' | 'action' | 'follows'> => {
          if (cause && (severity !== 'note' || SURE_CAUSES.includes(cause.kind)))
            return {
              detail: `Many of them come under “${cause.title}”, so start there.`,
              follows: cause.kind,
            };
          if (severity === 'note')
            return { detail: 2 * flats.length < groups.length ? 'A healthy run has some.' : '' };
          if (
            earlier.length === 0 &&
            context.found.some((one) => one.severity !== 'note' && CAUSES.includes(one.kind))
          )
            return { detail: 'Start with the other findings.' };
          if (unsolved.length >= solved.length) return adviceFor(unsolved, earlier, context);
          return {
            detail: '',
            action: `If ${figure(highest)} is full marks and the replies deserve it, those tasks are too easy: filter them out.`,
          };
        };
        const advice = advise();
        return {
          severity,
          title: `Flat rewards: ${outOf(flats.length, groups.length, 'group')}`,
          ...advice,
          detail: [
            'Where all rollouts of a group get the same reward, a group baseline gives them all advantage 0, and they teach nothing.',
            levelsOf(flats, context.rewards),
            advice.detail,
          ]
            .filter(Boolean)
            .join(' '),
          rollouts: where([...unsolved, ...solved], () => true),
        };
      },
    };
  },
};
