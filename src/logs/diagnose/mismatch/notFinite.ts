/** Logged advantages that are no numbers. */
import { whole } from '../../../core/format';
import type { GroupFacts, RolloutFacts } from '../facts';
import { inSteps, outOf, spanOf, where, type Finding } from '../finding';
import { ownTurns } from './rows';

/** A table has to put something in the cell of an unscored rollout, so only peers count. */
const isBroken = ({ isPeer, loggedGap = 0 }: RolloutFacts): boolean => isPeer && !Number.isFinite(loggedGap);

/** What all the groups with one have in common, if the others lack it. */
const MARKS: [(group: GroupFacts) => boolean, string, string][] = [
  [
    ({ flat }) => flat,
    'have equal rewards, where the spread is 0',
    'Add an ε to the spread that the trainer divides by.',
  ],
  [
    ({ rollouts }) => rollouts.length === 1,
    'have one rollout, and so no spread',
    'Have the trainer give a group of one the advantage 0.',
  ],
  [
    ({ rollouts }) => rollouts.some(({ reward }) => reward === null),
    'hold a rollout with no reward',
    'Have the trainer leave rollouts with no reward out of the mean and the spread.',
  ],
];

/** `isAlwaysLogged` says that the format has an advantage in every row. JSON has no NaN, so its writers leave a blank. */
export function notFiniteFinding(groups: GroupFacts[], isAlwaysLogged: boolean): Finding | undefined {
  const isBlank = ({ isPeer, loggedGap }: RolloutFacts): boolean =>
    isAlwaysLogged && isPeer && loggedGap === undefined;
  const isFound = (one: RolloutFacts): boolean => isBroken(one) || isBlank(one);
  const hit = groups.filter(({ rollouts }) => rollouts.some(isFound));
  if (hit.length === 0) return undefined;
  const found = hit.flatMap(({ rollouts }) => rollouts.filter(isFound));
  const values = found.flatMap(({ recorded }) =>
    ownTurns(recorded).map(({ loggedAdvantage }) => loggedAdvantage),
  );
  const names = [
    values.some(Number.isNaN) && 'NaN',
    values.some((value) => Math.abs(value ?? 0) === Infinity) && 'infinite',
    found.some(isBlank) && 'blank, as JSON writes NaN',
  ].filter(Boolean);
  const having = where(groups, (one) => one.loggedGap !== undefined || isBlank(one));
  const steps = spanOf(hit);
  const later = steps ? groups.filter(({ step }) => step! >= steps[0]) : [];
  const mark = hit.length < groups.length ? MARKS.find(([holds]) => hit.every(holds)) : undefined;
  const sentences = [
    steps &&
      (later.length === hit.length && steps[0] < steps[1]
        ? `From step ${steps[0]} on, every group has one.`
        : `The first is at step ${steps[0]}, and ${whole(hit.length)} ${hit.length === 1 ? 'group has' : 'groups have'} one.`),
    mark && `All such groups ${mark[1]}.`,
    'One such advantage makes the whole gradient NaN, so the trainer skips that update or loses its weights.',
  ];
  return {
    kind: 'logged',
    cause: 'not-finite',
    severity: 'problem',
    title: `Logged advantages are ${names.join(' or ')}: ${outOf(found.length, having.length, 'rollout')}${steps ? ` ${inSteps(steps)}` : ''}`,
    detail: sentences.filter(Boolean).join(' '),
    action:
      mark?.[2] ??
      `Find the first value that is not a number in the trainer${steps ? ` at step ${steps[0]}` : ''}, and check the weights saved after it.`,
    rollouts: where(hit, isFound),
    steps,
  };
}
