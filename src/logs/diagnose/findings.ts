/** Why a run may not be learning: runs the checks on the whole of it and on stretches, and puts causes before symptoms. */
import { whole } from '../../core/format';
import { bestFirst } from '../../core/lists';
import { maximum, minimum } from '../../core/math';
import { answers } from './checks/answers';
import { allOf, rewardsOf, type Check, type Context, type Found } from './checks/check';
import { flat } from './checks/flat';
import { singletons, uneven } from './checks/groups';
import { lengthBias, negativeMean } from './checks/lengths';
import { truncation, unstatedLimit } from './checks/limits';
import { scoredErrors, silent, unscored } from './checks/unscored';
import { empty, identical, repeating } from './checks/wording';
import { zeroField } from './checks/zeros';
import type { GroupFacts } from './facts';
import { during, gravestFirst, SEVERITIES, type Finding } from './finding';
import { byStep, stretchOf } from './stretch';

/** Causes come before what they cause, as a check sees what was found before it. */
const CHECKS: Check[] = [
  identical,
  empty,
  zeroField,
  answers,
  truncation,
  unstatedLimit,
  scoredErrors,
  singletons,
  unscored,
  repeating,
  flat,
  uneven,
  silent,
  lengthBias,
  negativeMean,
];

/** Among findings as grave, a cause that was shown goes before the change that it brought about. */
const LEADING = ['split-groups', 'identical', 'empty', 'zero-field', 'answers', 'scored-errors'];

function priorityOf({ kind, severity }: Finding): number {
  // That the advantages are right is the least of the news.
  if (kind === 'logged') return severity === 'note' ? -1 : 2;
  return LEADING.includes(kind) ? 1 : 0;
}

const rankOf = ({ severity }: Found): number => SEVERITIES.indexOf(severity);

/** A finding names a stretch of steps if it is graver there, or if that is where it lies. */
function run({ open, isOutgrown }: Check, groups: GroupFacts[], context: Context): Found | undefined {
  const { marks, judge } = open(context, groups);
  const overall = judge(groups, []);
  const stretch =
    marks &&
    stretchOf(
      byStep(groups),
      (group) => group.rollouts.filter((one) => marks(one, group)).length / group.rollouts.length,
    );
  if (!stretch || (isOutgrown && stretch.earlier.length === 0)) return overall;
  const local = judge(stretch.inside, stretch.earlier);
  const holdsMost =
    local &&
    overall &&
    rankOf(local) === rankOf(overall) &&
    local.rollouts.length >= 0.7 * overall.rollouts.length;
  if (!local || (overall && rankOf(local) >= rankOf(overall) && !holdsMost)) return overall;
  return during(local, stretch.inside);
}

/** The share of a finding's rollouts that another has too. */
function overlapOf({ rollouts }: Found, other: Finding): number {
  const theirs = new Set(other.rollouts.map(String));
  return rollouts.filter((place) => theirs.has(`${place}`)).length / rollouts.length;
}

/** Whether an earlier finding has said this already. */
function isRestated(kind: string, finding: Found, earlier: Finding): boolean {
  if (kind === earlier.kind) return rankOf(earlier) <= rankOf(finding);
  return kind === 'answers' && earlier.kind === 'zero-field' && overlapOf(finding, earlier) > 0.8;
}

/** `all` are the whole log's groups. What is in `known.found` is kept, and sorted in. */
export function diagnose(
  groups: GroupFacts[],
  all: GroupFacts[],
  known: Omit<Context, 'rewards'>,
): Finding[] {
  const rewards = rewardsOf(allOf(all));
  const context: Context = { ...known, rewards: [minimum(rewards), maximum(rewards)] };
  const read = groups.filter(({ rollouts }) => known.isForeign && known.replies.has(rollouts[0]));
  for (const check of CHECKS) {
    const { kind, readsText } = check;
    const own = readsText ? read : groups;
    const finding = own.length > 0 ? run(check, own, context) : undefined;
    if (!finding || context.found.some((earlier) => isRestated(kind, finding, earlier))) continue;
    if (own.length < groups.length)
      finding.detail += ` The counts are from a sample of ${whole(own.length)} of the ${whole(groups.length)} groups.`;
    context.found = [
      // A cause is as grave as its symptom.
      ...context.found.flatMap((earlier) =>
        earlier.kind === kind
          ? []
          : earlier.kind === finding.follows && earlier.kind !== 'change' && rankOf(finding) < rankOf(earlier)
            ? { ...earlier, severity: finding.severity }
            : earlier,
      ),
      { kind, ...finding },
    ];
  }
  return gravestFirst(bestFirst(context.found, priorityOf)).map((finding) =>
    finding.action ? { ...finding, detail: `${finding.detail} ${finding.action}` } : finding,
  );
}

const MOST_ACTIONS = 3;

/** What to do first: the gravest findings that call for something, each thing once. */
export function firstThings<Some extends Pick<Finding, 'severity' | 'action' | 'kind'>>(
  findings: Some[],
): Some[] {
  return findings
    .filter(({ severity, action, kind }) => action && (severity !== 'note' || kind === 'reinforced'))
    .filter(({ action }, at, all) => all.findIndex((other) => other.action === action) === at)
    .slice(0, MOST_ACTIONS);
}
