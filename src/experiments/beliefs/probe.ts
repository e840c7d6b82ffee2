/** T3's key experiment: freeze a policy, and see what a cut does to the credit of failed rollouts. */
import { assignCredit, creditOf } from '../../algorithms/advantages/credit';
import { tabulate } from '../../algorithms/advantages/table';
import type { TruncationOptions } from '../../algorithms/truncation/options';
import { longestLength, mean, range } from '../../core/math';
import type { Episode, Group } from '../../core/rollout';
import { interval, type Interval } from '../../core/statistics';
import type { Model } from '../../policies/contract';
import type { Network } from '../../policies/features/network';
import { initialCheckpoint } from '../../training/basePolicy';
import { configure, type Changes } from '../../training/config/edit';
import { trainable } from '../../training/learner/adam';
import { updates } from '../../training/loop';
import { LocalPolicy } from '../../training/players/local';
import { Runner } from '../../rollouts/runner';
import { groupSpecs, type Networks, type Setup } from '../../rollouts/spec';
import { cutNumbers, type CutNumbers } from './forecast';
import { errorByPsi, errorSamples, type ErrorByPsi } from './updateError';

export type Ending = 'uncut' | TruncationOptions['afterCut'];

/** The advantages of the turns up to the cut, in the failed rollouts that the rule cuts: the same turns under every ending. */
export interface FailureCredit {
  /** Their mean at each turn, over the rollouts that were not cut before it. */
  byTurn: (Interval & { rollouts: number })[];
  /** Their mean in a rollout, over the rollouts. */
  beforeCut: Interval;
  /** The same, less its value in the uncut rollout. */
  change: Interval;
}

export interface FrozenResult {
  rollouts: number;
  failed: number;
  failedAndCut: number;
  drift: Record<Ending, FailureCredit>;
  solvedAndCut: number;
  /** Over the rollouts that succeed uncut and that the rule cuts: the mean advantage of the turns up to the cut. */
  solvedBeforeCut: Record<Ending, Interval>;
  updateError: ErrorByPsi;
}

const CRITIC_FITTING: Changes = {
  updates: 30,
  maxTokens: 0,
  'credit.lambda': 1,
  'batch.groups': 128,
  'batch.rollouts': 1,
  'optimiser.learningRate': 0,
  'optimiser.criticLearningRate': 0.02,
  'optimiser.steps': 4,
  'optimiser.staleness': 0,
};
const AFTER_CUT = ['forced-answer', 'zero-reward', 'bootstrap'] as const;

function byEnding<Value>(of: (ending: Ending) => Value): Record<Ending, Value> {
  const endings: Ending[] = ['uncut', ...AFTER_CUT];
  return Object.fromEntries(endings.map((ending) => [ending, of(ending)])) as Record<Ending, Value>;
}

/** A fresh critic for this policy, since the run's own, if it has one, knows another γ and turn limit. */
async function fitCritic({ config: given, dataset }: Setup, policy: Model): Promise<Network> {
  const config = configure(given, CRITIC_FITTING);
  const runner = await Runner.load({ config, dataset });
  const frozen = new LocalPolicy(runner, { ...(await initialCheckpoint(runner)), policy: trainable(policy) });
  let critic = frozen.save().critic!;
  for await (const { checkpoint } of updates(frozen)) critic = checkpoint.critic!;
  return critic.network;
}

/** The seeds are the same on every call, so a cut rollout is its uncut twin up to the cut. */
async function play(setup: Setup, networks: Networks, count: number, withText = false): Promise<Group[]> {
  const runner = await Runner.load(setup);
  const specs = groupSpecs(setup.config, 'frozen', count, { split: 'train', rollouts: 1, progress: 1 });
  return runner.playGroups(
    specs,
    await runner.actor(networks),
    (group) => group,
    () => ({ withText }),
  );
}

const episodeOf = (group: Group): Episode => group.rollouts[0].episodes[0];

/** γ, λ, whitening, the turn limit and the T3 rule's settings are those of the config. */
export async function probeFrozenPolicy(given: Setup, policy: Model, rollouts = 1000): Promise<FrozenResult> {
  const common = { mixWith: 'none', 'credit.estimator': 'gae', 'credit.reweight': false };
  const setupWith = (changes: Changes): Setup => ({
    config: configure(given.config, { ...common, ...changes }),
    dataset: given.dataset,
  });
  const uncutSetup = setupWith({ 'truncation.rule': 'none' });
  const networks = { policy, critic: await fitCritic(uncutSetup, policy) };

  const credited = async (setup: Setup): Promise<{ episode: Episode; advantages: number[] }[]> => {
    const groups = await play(setup, networks, rollouts);
    const table = tabulate(groups);
    const credit = await assignCredit(table, setup.config.credit);
    return groups.map((group, index) => ({
      episode: episodeOf(group),
      advantages: creditOf(group, index, credit)[0].map(({ advantage }) => advantage),
    }));
  };
  const played = { uncut: await credited(uncutSetup) } as Record<
    Ending,
    Awaited<ReturnType<typeof credited>>
  >;
  for (const afterCut of AFTER_CUT)
    played[afterCut] = await credited(
      setupWith({ 'truncation.rule': 't3', 'truncation.afterCut': afterCut }),
    );

  // Failure is judged on the uncut twin, as a rollout that ends at its cut neither fails nor succeeds.
  const failed = range(rollouts).filter((index) => !played.uncut[index].episode.solved);
  const cutOf = (index: number): Episode['cut'] => played['forced-answer'][index].episode.cut;
  const failedAndCut = failed.filter(cutOf);
  const solvedAndCut = range(rollouts).filter((index) => played.uncut[index].episode.solved && cutOf(index));
  const keptOf = (ending: Ending, index: number): number[] =>
    played[ending][index].advantages.slice(0, cutOf(index)!.turn + 1);
  const upToCut = (ending: Ending, index: number): number => mean(keptOf(ending, index));
  const driftOf = (ending: Ending): FailureCredit => {
    const rows = failedAndCut.map((index) => keptOf(ending, index));
    const columns = range(longestLength(rows)).map((turn) => rows.flatMap((row) => row[turn] ?? []));
    return {
      byTurn: columns.map((column) => ({ ...interval(column), rollouts: column.length })),
      beforeCut: interval(failedAndCut.map((index) => upToCut(ending, index))),
      change: interval(failedAndCut.map((index) => upToCut(ending, index) - upToCut('uncut', index))),
    };
  };

  const explained = await play(uncutSetup, { policy }, Math.ceil(rollouts / 2), true);
  return {
    rollouts,
    failed: failed.length,
    failedAndCut: failedAndCut.length,
    drift: byEnding(driftOf),
    solvedAndCut: solvedAndCut.length,
    solvedBeforeCut: byEnding((ending) => interval(solvedAndCut.map((index) => upToCut(ending, index)))),
    updateError: errorByPsi(explained.map(episodeOf).flatMap(errorSamples)),
  };
}

/** The rule's settings are the config's, whichever rule it trains with. By default the policy is the config's base. */
export async function measureCuts(given: Setup, frozen?: Model, rollouts = 500): Promise<CutNumbers> {
  const setupWith = (rule: string): Setup => ({
    config: configure(given.config, {
      mixWith: 'none',
      'truncation.rule': rule,
      'truncation.afterCut': 'forced-answer',
    }),
    dataset: given.dataset,
  });
  const policy = frozen ?? (await initialCheckpoint(await Runner.load(setupWith('none')))).base;
  const uncut = await play(setupWith('none'), { policy }, rollouts);
  const twins = await play(setupWith('t3'), { policy }, rollouts);
  return cutNumbers(
    uncut.map((group, index) => ({ episode: episodeOf(group), cutAfter: episodeOf(twins[index]).cut?.turn })),
  );
}
