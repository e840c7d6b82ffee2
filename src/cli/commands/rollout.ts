import { basename } from 'node:path';
import { Command, Option } from 'commander';
import { InputError } from '../../core/errors';
import { isFlat, rolloutReward, turnsOf } from '../../core/rollout';
import { readStories } from '../../logs/read/stories';
import { configure, withUsual } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { presetConfig } from '../../training/presets';
import type { Job } from '../../policies/llm/job';
import * as plan from '../../training/players/llmRun';
import type { Run } from '../../training/run';
import { loadRun, readText, statusOf } from '../files';
import { addJobOptions, KEY_HELP, KEY_VARIABLE, readJobFlags, type JobFlags } from '../jobOptions';
import { writeRunFile } from '../../training/runFile';
import { Keeper, onEnding } from '../keeper';
import { jsonOption, noteUnused, readChanges, setOption } from '../options';
import { printAside, printJson, printLine, printTable } from '../output';
import { liftFetchTimeouts } from '../patience';
import { corpusOption, loadQuestions, questionsOption, type QuestionFlags } from '../questions';
import { forceOption, openOutput } from '../writer';
import { tokensSpent } from '../../policies/llm/budget';

interface RolloutFlags extends JobFlags, QuestionFlags {
  stories?: string;
  set?: string[];
  resume?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
}

async function loadStories(path: string, config: Config): Promise<Run['dataset']> {
  if (!plan.canBeJudged(config))
    throw new InputError('--stories is for SituationPuzzles. Try the preset t3-puzzles.');
  return readStories(await readText(path), basename(path));
}

async function startingRun(preset: string | undefined, flags: RolloutFlags): Promise<Run> {
  const { resume, set, stories, questions } = flags;
  if (resume !== undefined) {
    const run = await loadRun(resume);
    if (!run.player)
      throw new InputError(`${resume} is a run of a trainable policy. Resume it with "train".`);
    if (set || stories || questions || (preset ?? run.config.preset) !== run.config.preset)
      throw new InputError('A resumed run keeps its preset, its settings and its tasks.');
    return run;
  }
  if (preset === undefined)
    throw new InputError('Name a preset, such as cod-lake. "credit-lab presets" lists them.');
  const changes = withUsual(readChanges(set));
  const asked = presetConfig(preset, changes);
  const config = plan.withoutCritic(configure(asked, { ...plan.remoteSize(asked), ...changes }));
  if (config.credit.estimator !== asked.credit.estimator) {
    if ('credit.estimator' in changes)
      throw new InputError(
        `credit.estimator cannot be ${asked.credit.estimator} here: a remote LLM has no critic and no forks, and runs no estimator of yours.`,
      );
    printAside(plan.NO_CRITIC);
  }
  if (config.updates === 0)
    throw new InputError('updates must be at least 1: it is the number of batches to play.');
  noteUnused(changes, [config], 'credit');
  const dataset =
    stories === undefined ? await loadQuestions(flags, config) : await loadStories(stories, config);
  return { config, dataset, history: [], samples: [] };
}

async function announce(run: Run, { judge, limits }: Job): Promise<void> {
  if (judge && !plan.canBeJudged(run.config)) throw new InputError('Only SituationPuzzles has a judge.');
  const most = await plan.mostRequests(run, judge !== undefined);
  printAside(
    `${plan.plannedRollouts(run.config)} rollouts take at most ${most} requests, plus retries. ` +
      `The budget is ${limits.maxRequests} requests and ${limits.maxTokens} tokens.\n${plan.NOT_TRAINED}`,
  );
}

function print(run: Run, halt: string | undefined, json?: boolean): void {
  const { config, player, samples } = run;
  const spending = plan.spendingOf(run);
  const summary = plan.summariseRun(run);
  const scored = plan.rolloutsOf(run).filter(plan.isScored).length;
  const planned = plan.plannedRollouts(config);
  if (json) {
    const groups = samples.map(({ group, credit }) => ({
      id: group.id,
      flat: isFlat(group),
      rollouts: group.rollouts.map((rollout, index) => ({
        reward: rolloutReward(rollout),
        advantages: credit[index].map(({ advantage }) => advantage),
      })),
    }));
    const faults = plan.faultsOf(run);
    return printJson({
      config,
      player,
      planned,
      scored,
      spending,
      halt: halt ?? null,
      faults,
      summary: summary ?? null,
      groups,
    });
  }
  printLine(
    `${config.preset}, played by ${player}: ${scored} of ${planned} rollouts scored, ` +
      `for ${spending.requests} requests and ${tokensSpent(spending)} tokens`,
  );
  if (!summary) return;
  const { reward, turns, truncatedShare, successByPosition, metrics } = summary;
  const means = [
    ...Object.entries({ reward, turns, 'share cut': truncatedShare, ...metrics }),
    ...successByPosition.map((success, position) => [`success at task ${position + 1}`, success] as const),
  ];
  printTable([['scored rollouts', 'mean'], ...means.map(([name, value]) => [name, value.toFixed(3)])]);
}

/** A model's run that failed before its first reply, as a wrong key makes it. */
function holdsNothing(run: Run): boolean {
  return (
    !run.checkpoint &&
    plan.rolloutsOf(run).every((one) => !plan.isScored(one) && turnsOf(one).length === 0) &&
    plan.spendingOf(run).outputTokens === 0
  );
}

async function rollOut(preset: string | undefined, flags: RolloutFlags): Promise<void> {
  const job = await readJobFlags(flags);
  const start = await startingRun(preset, flags);
  using out = await openOutput(flags.out ?? flags.resume, {
    inputs: [flags.questions, flags.corpus, flags.stories, flags.prompts],
    resumes: flags.resume,
    isOwn: async (path) => holdsNothing(await loadRun(path)),
    force: flags.force,
  });
  await announce(start, job);

  // tfjs and the SDK take a while to load, so mistakes are reported first.
  const [{ startBackend }, { playRemote }] = await Promise.all([
    import('../../training/backend'),
    import('../../training/players/llm'),
    liftFetchTimeouts(),
  ]);
  await startBackend('cpu');
  const stop = new AbortController();
  const keeper = out && new Keeper(out, writeRunFile);
  // Even with --force, a file is not given up for nothing.
  const isTaken = out && statusOf(out.path)?.size;
  const keeperOf = (soFar: Run): Keeper<Run> | undefined =>
    isTaken && holdsNothing(soFar) ? undefined : keeper;
  const release = onEnding(() => {
    keeper?.flush();
    stop.abort();
  });
  const { run, halt } = await playRemote(start, job, stop.signal, {
    onRetry: (fault, seconds) => printAside(`retrying in ${seconds.toFixed(1)} s: ${fault}`),
    onWarning: (warning) => printAside(`warning: ${warning}`),
    onRun: (soFar) => keeperOf(soFar)?.keep(soFar),
    onBatchEnd(soFar, update) {
      const spending = plan.spendingOf(soFar);
      printAside(
        `batch ${update}/${soFar.config.updates}  ${spending.requests} requests  ${tokensSpent(spending)} tokens`,
      );
      keeper?.flush();
    },
  }).finally(() => {
    keeper?.flush();
    release();
  });
  try {
    keeperOf(run)?.save(run);
  } finally {
    // The results were paid for, so they are printed even if they cannot be saved.
    print(run, halt, flags.json);
  }
  if (plan.isFinished(run)) return;

  const causes = new Set([...plan.faultsOf(run).map(({ message }) => message), halt]);
  if (!job.policy.key && halt?.includes('API key')) causes.add(`Put the key in ${KEY_VARIABLE}.`);
  if (!out) causes.add('With --out, a run can be resumed.');
  else if (keeper?.saved) causes.add(`To go on, add --resume ${out.path}.`);
  else causes.add(`The model gave no reply, so ${out.path} is left as it was.`);
  throw new InputError([...causes].filter(Boolean).join('\n'));
}

export const rolloutCommand = (): Command =>
  addJobOptions(new Command('rollout'))
    .description('have a remote model play, and assign credit to its turns')
    .argument('[preset]', 'see "credit-lab presets"')
    .addOption(setOption())
    .addOption(
      new Option('--stories <file>', "your own situation puzzles, in AR-Bench's format").conflicts(
        'questions',
      ),
    )
    .addOption(questionsOption())
    .addOption(corpusOption())
    .option('--resume <run>', 'finish a run file, instead of starting a preset')
    .option('--out <run>', 'write a run file')
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText('after', KEY_HELP)
    .action(rollOut);
