/** What `inspect` prints. */
import type { Savings } from '../logs/cuts/controls';
import type { CutReport } from '../logs/cuts/weigh';
import { cutNotes, cutTable, cutVerdict, knowsTokens, knowsWins } from '../logs/cuts/words';
import { totalsOf, type GroupFacts } from '../logs/diagnose/facts';
import { figure, percent } from '../logs/diagnose/finding';
import { firstThings } from '../logs/diagnose/findings';
import { byStep } from '../logs/diagnose/stretch';
import type { Findings } from '../logs/report';
import type { Log } from '../logs/read';
import { printJson, printLine, printTable } from './output';
import { printReading, printWarnings, stretchesOf } from './readingOutput';

/** Findings that may mean the log was misread, so a script gets them among the warnings too. */
const ABOUT_THE_FILE = ['singletons', 'uneven', 'unscored'];
const LISTED_GROUPS = 40;
const LISTED_REWARDS = 8;
const LISTED_BEHAVIOURS = 8;

const shown = (reward: number | null): string => (reward === null ? 'none' : `${Number(reward.toFixed(3))}`);
const oneLine = (text: string): string => text.replace(/\s+/g, ' ').slice(0, 60);

function printGroups(groups: GroupFacts[]): void {
  const rows = groups.slice(0, LISTED_GROUPS).map(({ id, rollouts, flat, step }) => [
    oneLine(id),
    `${step ?? ''}`,
    `${rollouts.length}`,
    flat ? 'flat' : '',
    rollouts
      .slice(0, LISTED_REWARDS)
      .map(({ reward }) => shown(reward))
      .join(' ') + (rollouts.length > LISTED_REWARDS ? ' …' : ''),
  ]);
  printLine('');
  printTable([['group', 'step', 'rollouts', '', 'rewards'], ...rows]);
  if (groups.length > rows.length)
    printLine(`… and ${groups.length - rows.length} more. --json lists them all.`);
}

/** Without separators, as scripts read this line. */
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function printSteps(groups: GroupFacts[]): void {
  const steps = byStep(groups);
  if (steps.length < 2) return;
  const rows = stretchesOf(steps).map((stretch) => {
    const own = stretch.flat();
    const { rollouts, reward, length, flatShare, truncatedShare, unscoredShare } = totalsOf(own);
    return [
      [...new Set([own[0].step, own.at(-1)!.step])].join('-'),
      `${rollouts}`,
      shown(reward),
      length.toFixed(0),
      ...[flatShare, truncatedShare, unscoredShare].map(percent),
    ];
  });
  printLine('');
  printTable([['step', 'rollouts', 'reward', 'tokens', 'flat', 'cut short', 'unscored'], ...rows]);
}

function printCuts(report: CutReport): void {
  const { head, rows } = cutTable(report);
  printLine(`\nWould cutting pay? ${cutVerdict(report)}`);
  if (rows.length > 0) printTable([head.map((title) => title.toLowerCase()), ...rows]);
  for (const note of cutNotes(report)) printLine(`  ${note}`);
}

export function printInspection(
  log: Log,
  { scope, summary: { totals }, insight, cuts }: Findings,
  withGroups: boolean,
): void {
  printLine(
    `${log.format}: ${counted(totals.rollouts, 'rollout')} in ${counted(totals.groups, 'group')}, mean reward ${shown(totals.reward)}`,
  );
  printReading(log);
  const things = firstThings(insight.findings);
  if (things.length > 0) printLine('\nWhat to do first:');
  things.forEach(({ action, title }, at) => printLine(`  ${at + 1}. ${action}\n     ${title}`));
  if (withGroups) printGroups(scope.groups);
  printSteps(scope.matching);
  for (const { severity, title, detail, report } of insight.findings)
    printLine(`\n${severity}: ${title}\n  ${detail}${report ? `\n  ${report}` : ''}`);
  if (insight.findings.length === 0) printLine('\nThe diagnosis found nothing wrong.');
  if (insight.behaviours.length > 0) {
    const [mined, among] = insight.sampled;
    printLine(
      `\nWhat goes with a higher or lower advantage${mined < among ? `, in ${mined} of ${among} groups` : ''}. This is association, not cause.`,
    );
    const rows = insight.behaviours
      .slice(0, LISTED_BEHAVIOURS)
      .map(({ behaviour, share, trend, advantage, interval }) => [
        oneLine(behaviour),
        percent(share),
        trend?.map(percent).join(' → ') ?? '',
        figure(advantage),
        interval.map(figure).join(' to '),
      ]);
    printTable([['behaviour', 'share', 'early → late', 'advantage', 'interval'], ...rows]);
  }
  if (cuts) printCuts(cuts);
  printWarnings(log);
}

const EXAMPLES = 5;

/** Each rule is followed by its two controls. What the log cannot tell is null. */
function cutsJson(report: CutReport, places: Map<number, number>): object {
  const { totals, rules } = report;
  const told = ({ cut, winsLost, turnsSaved, tokensSaved }: Savings): object => ({
    cut,
    winsLost: knowsWins(totals) ? winsLost : null,
    turnsSaved,
    tokensSaved: knowsTokens(totals) ? tokensSaved : null,
  });
  const { rollouts, tasks, turns, tokens, wins } = totals;
  return {
    cuts: rules.flatMap(({ signal, window, lost, random, limit, ...savings }) => {
      const rule = signal === 'redundancy' ? signal : 't3';
      const examples = lost.slice(0, EXAMPLES).map((win) => ({ ...win, group: places.get(win.group) }));
      return [
        { rule, window, ...told(savings), lost: examples },
        { rule: 'random', window, ...told(random), matches: rule, probability: random.probability },
        { rule: 'limit', window, ...told(limit), matches: rule, turnLimit: limit.turnLimit },
      ];
    }),
    cutSummary: {
      ...{ rollouts, tasks, turns },
      tokens: knowsTokens(totals) ? tokens : null,
      wins: knowsWins(totals) ? wins : null,
      verdict: cutVerdict(report),
      notes: cutNotes(report),
    },
  };
}

/** `advantages` are by group index and rollout. Without them, the groups are left out. */
export function printInspectionJson(
  { format, warnings, doubts, columns }: Log,
  { scope, summary, insight, cuts }: Findings,
  advantages?: number[][][],
): void {
  const { rollouts, groups, turns, reward } = summary.totals;
  // Indices count within the groups that are listed.
  const places = new Map(scope.groups.map(({ index }, place) => [index, place]));
  const placed = (pairs: [number, number][]): number[][] =>
    pairs.map(([index, rollout]) => [places.get(index)!, rollout]);
  printJson({
    format,
    warnings: [
      ...warnings,
      ...insight.findings.filter(({ kind }) => ABOUT_THE_FILE.includes(kind)).map(({ title }) => `${title}.`),
    ],
    doubts,
    columns,
    counts: { rollouts, groups, turns, meanReward: reward },
    actions: firstThings(insight.findings).map((finding) => ({
      action: finding.action,
      finding: insight.findings.indexOf(finding),
    })),
    findings: insight.findings.map((finding) => ({
      ...finding,
      rollouts: placed(advantages ? finding.rollouts : finding.rollouts.slice(0, EXAMPLES)),
    })),
    changes: insight.changes.map(({ measure, step, until, before, after, suspects, locus }) => ({
      measure,
      step,
      until,
      before,
      after,
      suspects,
      locus,
    })),
    behaviours: insight.behaviours.map((one) => ({
      ...one,
      rollouts: placed(one.rollouts.slice(0, EXAMPLES)),
    })),
    ...(cuts && cutsJson(cuts, places)),
    steps: summary.steps,
    groups:
      advantages &&
      scope.groups.map(({ index, id, step, flat, rollouts }) => ({
        id,
        step,
        flat,
        rollouts: rollouts.map(({ reward }, at) => ({ reward, advantages: advantages[index][at] })),
      })),
  });
}
