/** What `inspect` prints about how a log was read, and about one that has only means by step. */
import { mean, range } from '../core/math';
import { figure } from '../logs/diagnose/finding';
import { ONLY_MEANS, verdictOf, type MeansInsight } from '../logs/inspect/means';
import type { Log } from '../logs/read';
import { flagsOf, labelOf, plainWarnings } from '../logs/read/doubts';
import { printJson, printLine, printTable } from './output';

/** The fields that were used, and the doubts. They come before the findings, which rest on them. */
export function printReading({ columns, doubts }: Log): void {
  const flags = flagsOf(Object.fromEntries(Object.entries(columns).filter(([, value]) => value)));
  if (flags) printLine(`Read as with ${flags}`);
  for (const { text, choices } of doubts)
    printLine(
      `\nin doubt: ${text}\n${choices.map((choice) => `  ${flagsOf(choice)}  (${labelOf(choice)})`).join('\n')}`,
    );
}

export function printWarnings(log: Log): void {
  const warnings = plainWarnings(log);
  if (warnings.length > 0) printLine(`\nWhile reading:\n${warnings.map((text) => `  ${text}`).join('\n')}`);
}

const LISTED_STEPS = 20;
const LISTED_CURVES = 5;

/** A long run's steps share their rows. */
export function stretchesOf<Step>(steps: Step[]): Step[][] {
  const width = Math.ceil(steps.length / LISTED_STEPS);
  return range(Math.ceil(steps.length / width)).map((row) => steps.slice(row * width, (row + 1) * width));
}

export function printMeans(log: Log, insight: MeansInsight): void {
  const { curves, steps, findings, recipes } = insight;
  printLine(`means by step: ${curves.length} curves over ${steps.length} steps, and no rollouts`);
  printReading(log);
  const listed = curves.slice(0, LISTED_CURVES);
  const rows = stretchesOf(steps).map((stretch) => {
    const [from, to] = [stretch[0], stretch.at(-1)!];
    const means = listed.map(({ points }) => {
      const values = points.filter(([step]) => step >= from && step <= to).map(([, value]) => value);
      return values.length > 0 ? figure(mean(values)) : '';
    });
    return [from === to ? `${from}` : `${from}-${to}`, ...means];
  });
  printLine('');
  printTable([['step', ...listed.map(({ name }) => name)], ...rows]);
  if (curves.length > listed.length)
    printLine(
      `… and ${curves.length - listed.length} more curves. --report draws them, and --json lists them.`,
    );
  for (const { severity, title, detail } of findings) printLine(`\n${severity}: ${title}\n  ${detail}`);
  if (findings.length === 0) printLine(`\n${verdictOf(insight)}`);
  printLine(`\n${ONLY_MEANS}`);
  for (const { trainer, lines } of recipes) printLine(`\n${trainer}:\n${lines.replace(/^(?=.)/gm, '  ')}`);
  printWarnings(log);
}

export function printMeansJson({ format, warnings, doubts, columns }: Log, insight: MeansInsight): void {
  const { curves, reward, findings, changes, recipes } = insight;
  const rewards = curves.find(({ name }) => name === reward)?.points ?? [];
  printJson({
    format,
    warnings: [ONLY_MEANS, ...warnings],
    doubts,
    columns,
    counts: { rollouts: 0, groups: 0, turns: 0, meanReward: null },
    findings,
    changes: changes.map(({ measure, step, until, before, after }) => ({
      measure,
      step,
      until,
      before,
      after,
    })),
    behaviours: [],
    steps: rewards.map(([step, value]) => ({ step, reward: value })),
    groups: [],
    curves,
    recipes,
  });
}
