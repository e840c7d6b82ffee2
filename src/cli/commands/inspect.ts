import { readdir, readFile, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { Command } from 'commander';
import { InputError } from '../../core/errors';
import { sum } from '../../core/math';
import { turnsOf } from '../../core/rollout';
import { checkSize, type LogFile } from '../../traces/logs/containers';
import { byPath, mayBeLog } from '../../traces/logs/folders';
import { isStandIn } from '../../traces/logs/messages';
import { toNumber } from '../../traces/logs/values';
import type { Report } from '../../analysis/inspect/report';
import { scoringOf } from '../../analysis/inspect/scoring';
import { jsonOption, readChanges, repeated, setOption } from '../options';
import { withEstimator } from '../ownFiles';
import { printJson, printTable } from '../output';
import type { Registry } from '../../training/registry';

interface InspectFlags {
  estimator?: string;
  reward?: string[];
  group?: string;
  set?: string[];
  json?: boolean;
}

/** Findings that may mean the log was misread, so a script gets them among the warnings too. */
const ABOUT_THE_FILE = ['singletons', 'uneven', 'unscored'];
const LISTED_GROUPS = 40;
const LISTED_REWARDS = 8;

async function filesAt(given: string): Promise<{ path: string; size: number }[]> {
  const found = await stat(given).catch(() => {
    throw new InputError(`Cannot open ${given}: there is no such file or folder.`);
  });
  const slashed = (file: string): string => file.replaceAll(sep, '/');
  if (!found.isDirectory()) return [{ path: slashed(given), size: found.size }];
  const files = [];
  for (const name of await readdir(given, { recursive: true })) {
    const path = slashed(join(given, name));
    const file = mayBeLog(path) ? await stat(path).catch(() => undefined) : undefined;
    if (file?.isFile()) files.push({ path, size: file.size });
  }
  return files.sort(byPath);
}

/** Each is read at one go, as a trainer may still be writing to it. */
async function readFiles(paths: string[]): Promise<LogFile[]> {
  const found = (await Promise.all(paths.map(filesAt))).flat();
  const sizes = new Map(found.map(({ path, size }) => [path, size]));
  checkSize(sum(sizes.values()));
  const files: LogFile[] = [];
  for (const path of sizes.keys()) files.push({ path, blob: new Blob([await readFile(path)]) });
  return files;
}

function readWeight(term: string): [string, number] {
  const [, field, weight = '1'] = /^([^]*?)(?:=([^=]*))?$/.exec(term)!;
  const number = toNumber(weight);
  if (number === undefined) throw new InputError(`--reward takes FIELD or FIELD=WEIGHT, not "${term}".`);
  return [field, number];
}

/** A log's text must not be able to steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

function printReport(format: string, warnings: string[], { groups, facts, findings, totals }: Report): void {
  const shown = (reward: number | null): string =>
    reward === null ? 'none' : `${Number(reward.toFixed(3))}`;
  console.log(
    `${format}: ${totals.rollouts} rollouts in ${totals.groups} groups, mean reward ${shown(totals.reward)}\n`,
  );
  const rows = facts.slice(0, LISTED_GROUPS).map(({ rollouts, flat, step }, index) => [
    printable(groups[index].id).slice(0, 60),
    `${step ?? ''}`,
    `${rollouts.length}`,
    flat ? 'flat' : '',
    rollouts
      .slice(0, LISTED_REWARDS)
      .map(({ reward }) => shown(reward))
      .join(' ') + (rollouts.length > LISTED_REWARDS ? ' …' : ''),
  ]);
  printTable([['group', 'step', 'rollouts', '', 'rewards'], ...rows]);
  if (groups.length > rows.length)
    console.log(`… and ${groups.length - rows.length} more. --json lists them all.`);
  for (const { severity, title, detail } of findings)
    console.log(`\n${severity}: ${title}\n  ${printable(detail)}`);
  if (findings.length === 0) console.log('\nThe diagnosis found nothing wrong.');
  if (warnings.length > 0)
    console.log(`\nWhile reading:\n${warnings.map((text) => `  ${printable(text)}`).join('\n')}`);
}

async function inspect(paths: string[], flags: InspectFlags, registry: Registry): Promise<void> {
  const scoring = scoringOf(
    await withEstimator(readChanges(flags.set, { 'credit.estimator': flags.estimator }, registry), registry),
    registry,
  );
  const columns = {
    ...(flags.reward && { reward: Object.fromEntries(flags.reward.map(readWeight)) }),
    ...(flags.group && { group: flags.group }),
  };
  const files = await readFiles(paths);
  const { holds, openFiles } = await import('../../analysis/inspect/open');
  const { format, groups, warnings } = await openFiles(files, { columns }, registry);
  const { rule } = scoring.truncation;
  if (registry.rules[rule].reads === 'signals' && !holds(groups, 'signals'))
    throw new InputError(
      `truncation.rule cannot be ${rule}: this log holds no progress signals. Try redundancy.`,
    );
  const { title, needs } = registry.estimators[scoring.credit.estimator];
  if (needs.includes('critic') && !holds(groups, 'value'))
    warnings.push(`This log holds no critic's values, so ${title} takes them all as 0.`);
  if (needs.includes('states') && !holds(groups, 'state'))
    warnings.push("This log holds no state keys, so each turn's observation stands for its state.");

  // tfjs takes a while to load, so mistakes are reported first.
  const [{ startBackend }, { report }] = await Promise.all([
    import('../../training/backend'),
    import('../../analysis/inspect/report'),
  ]);
  await startBackend('wasm');
  const scored = await report(groups, scoring, { registry });
  if (!flags.json) return printReport(format, warnings, scored);
  printJson({
    format,
    warnings: [
      ...warnings,
      ...scored.findings.filter(({ kind }) => ABOUT_THE_FILE.includes(kind)).map(({ title }) => `${title}.`),
    ],
    findings: scored.findings,
    groups: scored.groups.map(({ id, step, rollouts }, g) => ({
      id,
      step,
      flat: scored.facts[g].flat,
      rollouts: rollouts.map((rollout, r) => ({
        reward: scored.facts[g].rollouts[r].reward,
        advantages: turnsOf(rollout).flatMap((turn, t) =>
          isStandIn(turn) ? [] : scored.credits[g][r][t].advantage,
        ),
      })),
    })),
  });
}

export const inspectCommand = (registry: Registry): Command =>
  new Command('inspect')
    .description('re-score and diagnose the rollouts in training logs')
    .argument('<path...>', 'log files, folders of them, or a run file')
    .option(
      '--estimator <name>',
      'how to assign credit: a name, or the path of your own module (default: grpo)',
    )
    .option('--reward <field[=weight]>', 'take the reward from this field; repeat it for a sum', repeated)
    .option('--group <field>', 'group rollouts by this field')
    .addOption(setOption())
    .addOption(jsonOption())
    .action((paths, flags) => inspect(paths, flags, registry));
