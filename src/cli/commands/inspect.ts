import { createReadStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { NO_STALL_RULE, type StallRule } from '../../logs/cuts/stalls';
import { SEVERITIES, type Finding } from '../../logs/diagnose/finding';
import { parseFilter } from '../../logs/inspect/filter';
import type { Contents } from '../../logs/inspect/inspector';
import { insightOfMeans } from '../../logs/inspect/means';
import type { ScoredGroup } from '../../logs/inspect/pass';
import { scoringOf, type Side } from '../../logs/inspect/scoring';
import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import { turnsOf } from '../../core/rollout';
import type { Log } from '../../logs/read';
import { mayBeLog } from '../../logs/read/folders';
import type { Columns } from '../../logs/read/format';
import { isStandIn } from '../../logs/read/messages';
import type { Helper } from '../../logs/read/team';
import { toNumber } from '../../logs/read/values';
import type { Registry } from '../../training/registry';
import { printInspection, printInspectionJson } from '../inspectOutput';
import { keepOnDisk, listLogs } from '../logFiles';
import { jsonOption, readChanges, repeated, setOption } from '../options';
import { withEstimator } from '../ownFiles';
import { CORES, workersOption } from '../pool';
import { printMeans, printMeansJson } from '../readingOutput';
import { tuneForLogs } from '../tuning';
import { loadUserModule } from '../userModules';
import { forceOption, openOutput } from '../writer';

interface InspectFlags extends Omit<Columns, 'reward'> {
  estimator?: string;
  reward?: string[];
  filter?: string;
  set?: string[];
  cuts?: boolean;
  stall?: string;
  win?: string;
  workers?: number;
  summary?: boolean;
  report?: string;
  out?: string;
  failOn?: (typeof SEVERITIES)[number];
  force?: boolean;
  json?: boolean;
}

/** An error exits with 1, so a script can tell a bad run from a bad command. */
const FOUND_SOMETHING = 2;

function readWeight(term: string): [string, number] {
  const [, field, weight = '1'] = /^([^]*?)(?:=([^=]*))?$/.exec(term)!;
  const number = toNumber(weight);
  if (number === undefined) throw new InputError(`--reward takes FIELD or FIELD=WEIGHT, not "${term}".`);
  return [field, number];
}

function columnsOf(flags: InspectFlags): Columns {
  const { reward, group, files, split, oneAttempt, rollout, rowRewards, oneTurn, keepErrors } = flags;
  const given = {
    reward: reward && Object.fromEntries(reward.map(readWeight)),
    group,
    files,
    split,
    oneAttempt,
    rollout,
    rowRewards,
    oneTurn,
    keepErrors,
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value));
}

/** One line on a terminal, which is wiped when the work is done. */
function progressOf(doing: string): (share: number) => void {
  let shown = performance.now();
  return (share) => {
    if (!process.stderr.isTTY || (share < 1 && performance.now() - shown < 250)) return;
    shown = performance.now();
    process.stderr.write(`\r\x1b[K${share < 1 ? `${doing}: ${Math.floor(100 * share)}%` : ''}`);
  };
}

/** What the scoring needs and the log lacks. */
function caveatsOf(side: Side, { has }: Contents, registry: Registry): string[] {
  if (side === 'logged') return [];
  const { rule } = side.truncation;
  if (registry.rules[rule].reads === 'signals' && !has.signals)
    throw new InputError(
      `truncation.rule cannot be ${rule}: this log holds no progress signals. Try redundancy.`,
    );
  const { needs } = registry.estimators[side.credit.estimator];
  return needs.includes('states') && !has.states
    ? ["This log holds no state keys, so each turn's observation stands for its state."]
    : [];
}

async function isReport(path: string): Promise<boolean> {
  const head = await text(createReadStream(path, { end: 2 ** 16 }));
  return head.startsWith('<!doctype html>') && head.includes(' · Credit Lab report</title>');
}

async function loadStallRule(path: string): Promise<StallRule> {
  const { exported, call } = await loadUserModule(path, 'stall rule');
  if (typeof exported !== 'function') throw new InputError(NO_STALL_RULE);
  return (turns) => call(() => exported(turns));
}

function failOn({ failOn }: InspectFlags, findings: Finding[]): void {
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn!) + 1);
  if (findings.some(({ severity }) => failing.includes(severity))) process.exitCode = FOUND_SOMETHING;
}

const NEED_ROLLOUTS = ['estimator', 'filter', 'set', 'cuts', 'out'] as const;

/** For a log with only means by step. It returns the report. */
async function inspectMeans(log: Log, name: string, flags: InspectFlags): Promise<string> {
  const asked = NEED_ROLLOUTS.find((flag) => flags[flag]);
  if (asked)
    throw new InputError(
      `--${asked} needs rollouts, and this log has only means by step. Leave it out to see the curves, and how to log rollouts.`,
    );
  const insight = insightOfMeans(log.means!);
  (flags.json ? printMeansJson : printMeans)(log, insight);
  failOn(flags, insight.findings);
  return flags.report
    ? (await import('../../logs/report/means')).writeMeansReport(name, insight, log.warnings)
    : '';
}

async function inspect(paths: string[], flags: InspectFlags, registry: Registry): Promise<void> {
  const changes = await withEstimator(
    readChanges(flags.set, { 'credit.estimator': flags.estimator }, registry),
    registry,
  );
  const [chosen, columns] = [scoringOf(changes, registry), columnsOf(flags)];
  for (const filter of [flags.filter, flags.win]) parseFilter(filter ?? '');
  const stall = flags.stall === undefined ? undefined : await loadStallRule(flags.stall);
  const { files, others } = await listLogs(paths);
  if (flags.out && !/\.parquet$/i.test(flags.out))
    throw new InputError('--out writes parquet, so its name must end in .parquet.');
  // A shell pattern after a forgotten file name puts a log there, which not even --force should cost.
  if (flags.report && mayBeLog(flags.report))
    throw new InputError(
      `--report writes a page, and ${flags.report} is named like a log. Give it a name such as report.html.`,
    );
  const rules = { inputs: files.map(({ path }) => path), force: flags.force };
  using report = await openOutput(flags.report, { ...rules, isOwn: isReport });
  using table = await openOutput(flags.out, rules);
  const [{ openFiles }, { startHelper }, { helperCount }] = await Promise.all([
    import('../../logs/inspect/open'),
    import('../logHelper'),
    import('../../logs/read/team'),
  ]);
  tuneForLogs();
  const hire = (bytes: number): Helper[] => {
    const helpers = range(helperCount(bytes, flags.workers ?? CORES)).map(startHelper);
    // This thread has time for it while they parse. A failure shows where it is needed.
    if (helpers.length > 0) import('../../training/backend').catch(() => {});
    return helpers;
  };
  const log = await openFiles(
    files,
    { columns, others, hire, keep: keepOnDisk(), onProgress: progressOf('Reading') },
    registry,
  );
  const name = paths.map((path) => basename(resolve(path))).join(', ');
  if (log.means) {
    const page = await inspectMeans(log, name, flags);
    return void report?.write(page);
  }

  // tfjs takes a while to load, so mistakes are reported first.
  const [{ startBackend }, { Inspector }] = await Promise.all([
    import('../../training/backend'),
    import('../../logs/inspect/inspector'),
  ]);
  await startBackend('wasm');
  const inspector = new Inspector(log, registry);
  const contents = inspector.contents();
  const question = {
    side: Object.keys(changes).length > 0 ? chosen : (contents.exported ?? chosen),
    filter: flags.filter,
  };
  log.warnings.push(...caveatsOf(question.side, contents, registry));

  const advantages: number[][][] | undefined = flags.json && !flags.summary ? [] : undefined;
  const keepAdvantages = ({ index, group, credit }: ScoredGroup): void => {
    advantages![index] = group.rollouts.map((rollout, r) =>
      turnsOf(rollout).flatMap((turn, t) => (turn.masked && isStandIn(turn) ? [] : credit[r][t].advantage)),
    );
  };
  await inspector.facts(question, progressOf('Scoring'), advantages && keepAdvantages);
  const scope = await inspector.scope(question, progressOf('Filtering'));
  const summary = inspector.summary(scope, question);
  if (flags.failOn && summary.totals.rollouts === 0)
    throw new InputError(
      `--fail-on has nothing to check: no rollout ${flags.filter ? `matches ${flags.filter}` : 'was read'}.`,
    );
  const { weighCuts } = await import('../../logs/cuts/weigh');
  const cutting = {
    truncation: chosen.truncation,
    stall,
    win: flags.win,
    pause: progressOf('Weighing cuts'),
  };
  const cuts = flags.cuts ? await weighCuts(inspector, scope, cutting) : undefined;
  const insight = await inspector.insight(scope, question);
  const found = {
    name,
    question,
    scope,
    summary,
    insight,
    cuts,
  };

  if (report) report.write(await (await import('../../logs/report')).writeReport(inspector, found));
  if (table) {
    const [{ turnTable }, { writeParquet }] = await Promise.all([
      import('../../logs/inspect/exports'),
      import('../parquet'),
    ]);
    const turns = await turnTable(inspector, question, progressOf('Writing'));
    await table.writeWith((path) => writeParquet(path, turns));
  }
  const searched = inspector.searched(scope, question);
  if (searched) insight.behaviours.unshift(searched);
  if (flags.json) printInspectionJson(log, found, advantages);
  else printInspection(log, found, !flags.summary);
  failOn(flags, insight.findings);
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
    .option('--group <field>', 'group rollouts by this field, or with "none" by their prompt')
    .addOption(new Option('--files <how>', 'whether a group may span files').choices(['together', 'apart']))
    .addOption(
      new Option('--split <which>', 'of a log with training and evaluation (default: train)').choices([
        'train',
        'eval',
        'all',
      ]),
    )
    .option('--one-attempt', 'pool the rollouts of steps that are logged twice')
    .option('--rollout <field>', 'join the rows that agree in this field into one rollout, or "none"')
    .addOption(
      new Option(
        '--row-rewards <how>',
        "whether joined rows' rewards add up, or the last one counts",
      ).choices(['sum', 'last']),
    )
    .option('--one-turn', 'never split a completion into turns')
    .option('--keep-errors', 'count the reward that was logged for a rollout that ended in an error')
    .option('--filter <terms>', 'look only at some rollouts, as in "conftest -tool:run_tests step>=100"')
    .addOption(setOption())
    .option('--cuts', 'count what cutting stalled rollouts would have saved, and the wins it would have lost')
    .addOption(
      new Option('--stall <file.mjs>', 'for --cuts: your own rule for which turns stalled').implies({
        cuts: true,
      }),
    )
    .addOption(
      new Option('--win <terms>', 'for --cuts: a filter that matches the wins, as in "reward>=1"').implies({
        cuts: true,
      }),
    )
    .option('--summary', 'leave out the groups')
    .option('--report <file.html>', 'write the findings, charts and cited transcripts as one page')
    .option('--out <file.parquet>', 'write one row per turn')
    .addOption(
      new Option('--fail-on <severity>', 'exit with status 2 if a finding is this grave').choices([
        'warning',
        'problem',
      ]),
    )
    .addOption(workersOption('the most threads that parse a large log (default: one a core, up to 8)'))
    .addOption(forceOption())
    .addOption(jsonOption())
    .action((paths, flags) => inspect(paths, flags, registry));
