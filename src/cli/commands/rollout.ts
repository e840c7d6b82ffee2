import { basename } from 'node:path';
import { Command, Option } from 'commander';
import type { Need } from '../../algorithms/advantages/estimator';
import { needsOf } from '../../algorithms/advantages/options';
import { InputError } from '../../core/errors';
import { isFlat, rolloutReward, turnsOf } from '../../core/rollout';
import { readStories } from '../../logs/read/stories';
import { configure } from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { presetConfig } from '../../training/presets';
import type { Job } from '../../policies/llm/job';
import * as plan from '../../training/players/llmRun';
import { BUILT_IN, type Registry } from '../../training/registry';
import type { Run } from '../../training/run';
import { loadRun, readText, statusOf } from '../files';
import { addJobOptions, KEY_HELP, KEY_VARIABLE, readJobFlags, type JobFlags } from '../jobOptions';
import { writeRunFile } from '../../training/runFile';
import { Keeper, paidWork } from '../keeper';
import { jsonOption, noteUnused, readChanges, setOption } from '../options';
import { printAside, printJson, printLine, printTable } from '../output';
import { addEnvOptions, movedToOwn, withEnvironment, type EnvFlags } from '../ownEnvironment';
import { withEstimator } from '../ownFiles';
import { liftFetchTimeouts } from '../patience';
import { corpusOption, loadQuestions, questionsOption, type QuestionFlags } from '../questions';
import { forceOption, openOutput, type OutputFlags } from '../writer';
import { tokensSpent } from '../../policies/llm/budget';

const UNMET: Partial<Record<Need, string>> = {
  critic: 'has no critic',
  forks: 'is forked only by "truth"',
  truth: 'is forked only by "truth"',
  entropies: 'gives no entropies',
  logprobs: 'gives no logprobs',
};

interface RolloutFlags extends JobFlags, QuestionFlags, EnvFlags, OutputFlags {
  estimator?: string;
  stories?: string;
  set?: string[];
  resume?: string;
}

async function loadStories(path: string, config: Config): Promise<Run['dataset']> {
  if (!plan.canBeJudged(config))
    throw new InputError('--stories is for SituationPuzzles. Try the preset t3-puzzles.');
  return readStories(await readText(path), basename(path));
}

/** The run, and the registry that can play it. */
type Start = { run: Run; registry: Registry };

async function resumedRun(preset: string | undefined, flags: RolloutFlags, parts: Registry): Promise<Start> {
  const { resume, set, stories, questions, estimator } = flags;
  const run = await loadRun(resume!, parts);
  if (!run.player) throw new InputError(`${resume} is a run of a trainable policy. Resume it with "train".`);
  if (set || stories || questions || (preset ?? run.config.preset) !== run.config.preset)
    throw new InputError('A resumed run keeps its preset, its settings and its tasks.');
  // Every batch is scored again, so the estimator may change.
  if (estimator !== undefined)
    run.config = configure(run.config, await withEstimator({ 'credit.estimator': estimator }, parts), parts);
  refuseUnscorable(run.config, parts);
  await parts.estimators[run.config.credit.estimator].prepare?.(run.config.credit);
  return { run, registry: (await withEnvironment(flags, parts, run)).registry };
}

function refuseUnscorable({ credit }: Config, { estimators }: Registry): void {
  const need = needsOf(credit, estimators).find((one) => Object.hasOwn(UNMET, one));
  if (need)
    throw new InputError(`credit.estimator cannot be ${credit.estimator} here: a remote LLM ${UNMET[need]}.`);
}

async function newRun(given: string | undefined, flags: RolloutFlags, parts: Registry): Promise<Start> {
  const { set, stories, estimator, env } = flags;
  if (given === undefined && env === undefined)
    throw new InputError(
      'Name a preset, such as cod-lake, or your own environment with --env. "credit-lab presets" lists the presets.',
    );
  const chosen = await withEstimator(readChanges(set, { 'credit.estimator': estimator }, parts), parts);
  const [preset, changes] = env === undefined ? [given!, chosen] : movedToOwn(given, chosen);
  const asked = presetConfig(preset, changes, parts);
  const sized = configure(asked, { ...plan.remoteSize(asked), ...changes }, parts);
  const config = 'credit.estimator' in chosen ? sized : plan.withoutCritic(sized);
  refuseUnscorable(config, parts);
  if (config !== sized) printAside(plan.NO_CRITIC);
  if (config.updates === 0)
    throw new InputError('updates must be at least 1: it is the number of batches to play.');
  noteUnused(chosen, [config], 'credit', parts);
  const { registry, dataset: own } = await withEnvironment(flags, parts);
  const dataset =
    own ?? (stories === undefined ? await loadQuestions(flags, config) : await loadStories(stories, config));
  return { run: { config, dataset, history: [], samples: [] }, registry };
}

async function announce({ run, registry }: Start, { judge, limits }: Job): Promise<void> {
  if (judge && !plan.canBeJudged(run.config)) throw new InputError('Only SituationPuzzles has a judge.');
  const most = await plan.mostRequests(run, judge !== undefined, registry);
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

async function rollOut(preset: string | undefined, flags: RolloutFlags, parts: Registry): Promise<void> {
  const start = await (flags.resume === undefined ? newRun : resumedRun)(preset, flags, parts);
  const job = await readJobFlags(flags, start.run.prompting);
  const { registry } = start;
  using out = await openOutput(flags.out ?? flags.resume, {
    inputs: [flags.questions, flags.corpus, flags.stories, flags.prompts],
    resumes: flags.resume,
    isOwn: async (path) => holdsNothing(await loadRun(path, parts)),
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

  const keeper = out && new Keeper(out, writeRunFile);
  // Even with --force, a file is not given up for nothing.
  const isTaken = out && statusOf(out.path)?.size;
  const keeperOf = (soFar: Run): Keeper<Run> | undefined =>
    isTaken && holdsNothing(soFar) ? undefined : keeper;
  const onRun = (soFar: Run): void => keeperOf(soFar)?.keep(soFar);
  const onBatchEnd = (soFar: Run, update: number): void => {
    const spending = plan.spendingOf(soFar);
    printAside(
      `batch ${update}/${soFar.config.updates}  ${spending.requests} requests  ${tokensSpent(spending)} tokens`,
    );
    keeper?.flush();
  };
  const { run, halt, estimatorFault } = await paidWork(keeper, (signal, reports) =>
    playRemote(start.run, job, signal, { ...reports, onRun, onBatchEnd }, registry),
  );
  try {
    keeperOf(run)?.save(run);
  } finally {
    // The results were paid for, so they are printed even if they cannot be saved.
    print(run, halt, flags.json);
  }
  if (plan.isFinished(run) && !estimatorFault) return;

  const causes = new Set([...plan.faultsOf(run).map(({ message }) => message), halt, estimatorFault]);
  if (!job.policy.key && halt?.includes('API key')) causes.add(`Put the key in ${KEY_VARIABLE}.`);
  if (!out) causes.add('With --out, a run can be resumed.');
  else if (keeper?.saved) causes.add(`To go on, add --resume ${out.path}.`);
  else causes.add(`The model gave no reply, so ${out.path} is left as it was.`);
  throw new InputError([...causes].filter(Boolean).join('\n'));
}

export const rolloutCommand = (registry = BUILT_IN): Command =>
  addEnvOptions(addJobOptions(new Command('rollout')))
    .description('have a remote model play, and assign credit to its turns')
    .argument('[preset]', 'see "credit-lab presets"')
    .option('--estimator <name>', 'a name, or the path of your own module')
    .addOption(setOption())
    .addOption(
      new Option('--stories <file>', "your own situation puzzles, in AR-Bench's format").conflicts([
        'questions',
        'env',
      ]),
    )
    .addOption(questionsOption().conflicts('env'))
    .addOption(corpusOption().conflicts('env'))
    .option('--resume <run>', 'finish a run file, instead of starting a preset')
    .option('--out <run>', 'write a run file')
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText('after', KEY_HELP)
    .action((preset, flags) => rollOut(preset, flags, registry));
