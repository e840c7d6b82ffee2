import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import { Command } from 'commander';
import { OWN } from '../../algorithms/advantages/methods/own';
import { usesCritic } from '../../algorithms/advantages/options';
import { medianRollouts, RACE_SEEDS, USUAL_TARGET } from '../../experiments/race';
import { creditFor, entrantConfig, entrantsOf, isExact, isOracle } from '../../experiments/truth/entrants';
import {
  FEWEST_TRIALS,
  MEASURES,
  scorecardOf,
  describeLeaders,
  type Measure,
  type Scorecard,
} from '../../experiments/truth/scorecard';
import { InputError } from '../../core/errors';
import { shareOut } from '../../core/queue';
import { range } from '../../core/math';
import { configure, type Changes } from '../../training/config/edit';
import { presetConfig, PRESETS } from '../../training/presets';
import type { Registry } from '../../training/registry';
import { trainingSpecs } from '../../training/specs';
import { Runner } from '../../rollouts/runner';
import type { Run, Sample } from '../../training/run';
import { loadRun } from '../files';
import type { TrialWithText } from '../jobs';
import { addJobOptions } from '../jobOptions';
import type { LlmTruthFlags } from './truthOfLlm';
import { Ledger } from '../ledger';
import { jsonOption, readChanges, repeated, setOption, targetOption, wholeNumber } from '../options';
import { printJson, printTable } from '../output';
import { addEnvOptions, withEnvironment, type EnvFlags } from '../ownEnvironment';
import { ownCodeOf, withEstimator } from '../ownFiles';
import { CORES, withPool, workersOption } from '../pool';
import { forceOption, openOutput } from '../writer';

interface TruthFlags extends LlmTruthFlags, EnvFlags {
  estimator?: string[];
  batches: number;
  target?: number;
  set?: string[];
  workers?: number;
}

type Subject = Pick<Run, 'config' | 'dataset' | 'checkpoint' | 'player'>;

async function subjectOf(given: string, changes: Changes, registry: Registry): Promise<Subject> {
  if (PRESETS.has(given) || !(existsSync(given) || /[./\\]/.test(given)))
    return { config: presetConfig(given, changes, registry) };
  const run = await loadRun(given, registry);
  if (!run.checkpoint && run.spending === undefined)
    throw new InputError(
      `${given} holds no weights and no model's play, so its rollouts cannot be played on.`,
    );
  return { ...run, config: configure(run.config, changes, registry) };
}

/** A run's latest policy, or a preset's untrained one. */
async function originOf(subject: Subject, registry: Registry): Promise<NonNullable<Sample['origin']>> {
  const [{ startBackend }, { untrainedNetworks }] = await Promise.all([
    import('../../training/backend'),
    import('../../training/basePolicy'),
  ]);
  await startBackend('wasm');
  const { config, checkpoint } = subject;
  const networks = checkpoint
    ? { policy: checkpoint.policy.network, critic: checkpoint.critic?.network }
    : await untrainedNetworks(await Runner.load(subject, { registry }));
  return { spec: trainingSpecs(config, checkpoint)[0], networks };
}

/** One line for each measured turn. Batches, groups, rollouts and turns count from 1. */
function turnLines(trials: TrialWithText[]): string {
  const lines = trials.flatMap(({ turns, scored, text }, batch) =>
    turns.map(({ group, rollout, turn, truth: { q, v, credit, error } }, index) => {
      const advantages = Object.fromEntries(
        Object.entries(scored).map(([name, own]) => [name, own.advantages[index]]),
      );
      const place = { batch: batch + 1, group: group + 1, rollout: rollout + 1, turn: turn + 1 };
      return `${JSON.stringify({ ...place, ...text![index], q, v, trueCredit: credit, error, advantages })}\n`;
    }),
  );
  return lines.join('');
}

function printScorecard(
  card: Scorecard,
  target: number | undefined,
  raced: Map<string, (number | null)[]>,
): void {
  const measures = Object.keys(MEASURES) as Measure[];
  printTable([
    [
      'estimator',
      ...measures.map((measure) => MEASURES[measure].title.toLowerCase()),
      ...(raced.size > 0 ? [`rollouts to ${target}`] : []),
    ],
    ...card.rows.map((row) => [
      row.estimator,
      ...measures.map((measure) =>
        row[measure] ? `${row[measure].value.toFixed(3)} ± ${row[measure].error.toFixed(3)}` : '–',
      ),
      ...(raced.size > 0 ? [String(medianRollouts(raced.get(row.estimator)!) ?? 'not reached')] : []),
    ]),
  ]);
  const truth =
    card.referenceRollouts > 0
      ? `from forks of ${card.measuredTurns} turns, and ${card.referenceRollouts} other rollouts`
      : 'exact';
  console.log(`\n${describeLeaders(card.leaders.batchCosine, 'batch cosine')}`);
  console.log(
    `${card.rollouts} rollouts of a frozen policy. The truth is ${truth}. ± is one standard error.`,
  );
}

async function truth(given: string, flags: TruthFlags, registry: Registry): Promise<void> {
  let changes = await withEstimator(readChanges(flags.set, {}, registry), registry);
  const named: string[] = [];
  for (const estimator of flags.estimator ?? []) {
    const { 'credit.estimator': name, 'credit.code': code } = await withEstimator(
      { 'credit.estimator': estimator },
      registry,
    );
    if (!Object.hasOwn(registry.estimators, String(name)))
      throw new InputError(
        `There is no estimator "${name}". Try ${Object.keys(registry.estimators)
          .filter((known) => known !== OWN)
          .join(', ')}, or the path of your own.`,
      );
    if (code !== undefined && named.includes(OWN))
      throw new InputError(
        'A scorecard takes one estimator file. To hold several against each other, use "compare".',
      );
    if (code !== undefined) changes = { ...changes, 'credit.code': code };
    named.push(String(name));
  }
  const subject = await subjectOf(given, changes, registry);
  if (subject.player !== undefined) {
    if (!flags.provider || !flags.model)
      throw new InputError(
        `${given} was played by ${subject.player}. To fork it, name it with --provider and --model.`,
      );
    const changed = Object.keys(changes).find((path) => !path.startsWith('credit.'));
    if (changed || flags.target !== undefined)
      throw new InputError(
        `A model's run is forked as it was played, so ${changed ?? '--target'} cannot be set.`,
      );
    const { truthOfLlm } = await import('./truthOfLlm');
    const own = await withEnvironment(flags, registry, subject as Run);
    return truthOfLlm(given, subject as Run, named.length > 0 ? named : undefined, flags, own.registry);
  }
  if (flags.provider || flags.model || flags.env)
    throw new InputError(
      '--provider, --model and --env fork a run that a model played. Make one with "rollout --out".',
    );
  const { config, dataset } = subject;
  const setup = { config, dataset };
  const exact = isExact(config, registry);
  const target = flags.target ?? (exact ? USUAL_TARGET : undefined);
  const rules = { inputs: [subject.checkpoint && given], force: flags.force };
  using out = await openOutput(flags.out, rules);
  const origin = await originOf(subject, registry);
  const needy = named.find((name) => usesCritic(creditFor(config, name, registry), registry.estimators));
  if (needy && !origin.networks.critic)
    throw new InputError(`The estimator ${needy} needs a critic, and ${given} was trained without one.`);
  const estimators =
    named.length > 0
      ? [...new Set([...named, ...(exact ? ['true-credit'] : [])])]
      : entrantsOf(config, origin.networks, false, registry);

  // A trial holds typed arrays, which Node's own serialiser keeps exactly.
  const partial = out && !out.isStream ? `${out.path}.partial` : undefined;
  using ledger = await Ledger.open<string>('credit-lab-truth', partial, rules);
  const known = [setup, ownCodeOf(config), origin.spec, serialize(origin.networks).toString('base64')];
  const kept = async <Result>(key: unknown[], work: () => Promise<Result>): Promise<Result> => {
    if (!ledger.get([known, key])) ledger.set([known, key], serialize(await work()).toString('base64'));
    return deserialize(Buffer.from(ledger.get([known, key])!, 'base64'));
  };
  const trials: TrialWithText[] = [];
  const raced = new Map<string, (number | null)[]>(
    target === undefined ? [] : estimators.map((name) => [name, []]),
  );
  await withPool(Math.min(flags.workers ?? CORES, flags.batches), registry, async (members) => {
    await shareOut(range(flags.batches), members, async (member, number) => {
      trials[number] = await kept([number, estimators], () =>
        member.trial(setup, origin, number, estimators, out !== undefined),
      );
    });
    const races = [...raced.keys()].flatMap((name) =>
      RACE_SEEDS.map((seed, index) => ({ name, seed, index })),
    );
    await shareOut(races, members, async (member, { name, seed, index }) => {
      const racing = { config: entrantConfig(config, name, seed, registry), dataset };
      raced.get(name)![index] = (
        await kept([name, seed, target], () => member.train(racing, target!, true))
      ).rolloutsToTarget;
    });
  });

  out?.write(turnLines(trials));
  if (partial) await rm(partial, { force: true });
  const card = scorecardOf(trials, (name) => isOracle(name, registry));
  if (!flags.json) return printScorecard(card, target, raced);
  printJson({
    ...card,
    exact,
    target,
    rows: card.rows.map((row) => ({ ...row, rolloutsToTarget: raced.get(row.estimator) })),
  });
}

export const truthCommand = (registry: Registry): Command =>
  addEnvOptions(addJobOptions(new Command('truth'), false))
    .description("measure estimators against the true credit, and find the turn that lost a model's rollout")
    .argument(
      '<preset-or-run>',
      "a preset, for its untrained policy, or a run file, for its latest policy or its model's rollouts",
    )
    .option(
      '--estimator <name>',
      'a name, or the path of your own module; may be repeated (default: all)',
      repeated,
    )
    .option('--batches <n>', 'how many batches of 8 groups', wholeNumber(FEWEST_TRIALS, 1000), 24)
    .addOption(
      targetOption(
        `also train with each estimator, and count its rollouts to this reward (default on a probe: ${USUAL_TARGET})`,
      ),
    )
    .addOption(setOption())
    .addOption(workersOption('how many processes; by default one a core'))
    .option(
      '--out <file>',
      'write the turns with their true credit as JSONL; a stopped command goes on from where it was',
    )
    .option('--forks <file>', "where a model's forks are kept (default: the run's path and .forks)")
    .addOption(forceOption())
    .addOption(jsonOption())
    .action((given, flags) => truth(given, flags, registry));
