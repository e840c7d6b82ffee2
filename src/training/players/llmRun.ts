/** What is known about a model's run without playing it. The page loads this, so it stays clear of the SDK and tfjs. */
import { OWN } from '../../algorithms/advantages/methods/own';
import { ESTIMATORS, usesCritic, usesForks } from '../../algorithms/advantages/options';
import { sum } from '../../core/math';
import { turnsOf, type Rollout } from '../../core/rollout';
import { NOTHING_SPENT, type Spending } from '../../policies/llm/budget';
import { withoutKey, type Connection } from '../../policies/llm/connection';
import { PROVIDERS } from '../../policies/llm/providers';
import { Runner } from '../../rollouts/runner';
import type { Setup } from '../../rollouts/spec';
import { summarise, tallyGroup, type Summary } from '../../rollouts/tally';
import { isOver } from '../length';
import { configure } from '../config/edit';
import { environmentsOf, type Config } from '../config/schema';
import type { Registry } from '../registry';
import type { Run, Sample, UpdateMetrics } from '../run';

export const NOT_TRAINED = "A remote model's weights are not updated: it learns through its note only.";
export const NO_CRITIC =
  'Only a policy in training has a critic or forks, so GRPO assigns the credit here. Inspect can score these rollouts with your own estimator.';

/** Why a rollout is unscored while it is being played, or after Stop or the budget interrupted it. */
export const UNFINISHED = 'Not finished yet';

export type Size = Record<'updates' | 'batch.groups' | 'batch.rollouts', number>;

/** 16 rollouts, where a preset's own size would take hundreds of thousands of requests. */
export function remoteSize(config: Config): Size {
  // In a mix, the environments take turns within a batch.
  const groups = environmentsOf(config).length;
  return { updates: 4 / groups, 'batch.groups': groups, 'batch.rollouts': 4 };
}

/** The nearest config that needs no critic and no forks, which only a policy in training has, and runs no code that could fail on paid rollouts. */
export function withoutCritic(config: Config): Config {
  const { estimator } = config.credit;
  if (!usesCritic(config.credit) && !usesForks(ESTIMATORS[estimator]) && estimator !== OWN) return config;
  const { afterCut } = config.truncation;
  return configure(config, {
    'credit.estimator': 'grpo',
    'truncation.afterCut': afterCut === 'bootstrap' ? 'forced-answer' : afterCut,
  });
}

export function canBeJudged(config: Config): boolean {
  return environmentsOf(config).includes('puzzles');
}

/** A run's `player`. It holds neither address nor key, and a run resumes only under the same one. */
export function playerName(policy: Connection, judge?: Connection): string {
  const name = ({ model, provider, key }: Connection): string =>
    `${withoutKey(model.trim(), key.trim())} (${PROVIDERS[provider].title})`;
  return judge ? `${name(policy)}, judged by ${name(judge)}` : name(policy);
}

export function plannedRollouts({ updates, batch }: Config): number {
  return updates * batch.groups * batch.rollouts;
}

/** If every task runs to its step limit, with a note between tasks. Retries come on top. It also checks that the setup loads. */
export async function mostRequests(setup: Setup, judged: boolean, registry?: Registry): Promise<number> {
  const { stepLimit } = await Runner.load(setup, { registry, judge: judged ? async () => '' : undefined });
  const { tasks } = setup.config.sequence;
  return plannedRollouts(setup.config) * (tasks * stepLimit * (judged ? 2 : 1) + tasks - 1);
}

/** One batch as it stands. */
export interface BatchProgress {
  update: number;
  samples: Sample[];
  metrics: Omit<UpdateMetrics, 'decisions' | 'rollouts'>;
  spending?: Spending;
  prompting?: Run['prompting'];
}

/** Unlike training, it keeps every group: they were paid for, and a resumed run goes on from them. */
export function withBatch(run: Run, { update, samples, metrics, spending, prompting }: BatchProgress): Run {
  const replace = <Entry extends { update: number }>(entries: Entry[], fresh: Entry[]): Entry[] =>
    [...entries.filter((entry) => entry.update !== update), ...fresh].sort((a, b) => a.update - b.update);
  const all = replace(run.samples, samples);
  // Until a rollout is scored there is no point, so that no chart reads a failure as reward 0.
  const points = rolloutsOf({ samples }).some(isScored) ? [{ ...metrics, decisions: 0, rollouts: 0 }] : [];
  const history = replace(run.history, points);
  const spent = { decisions: 0, rollouts: 0 };
  return {
    ...run,
    spending,
    ...(prompting && { prompting }),
    samples: all,
    history: history.map((point) => {
      const rollouts = rolloutsOf({ samples: all.filter((sample) => sample.update === point.update) });
      spent.decisions += sum(rollouts.flatMap(turnsOf).map((turn) => turn.tokens));
      spent.rollouts += rollouts.length;
      return { ...point, ...spent };
    }),
  };
}

export function spendingOf(run: Run): Spending {
  return { ...NOTHING_SPENT, ...run.spending };
}

export function rolloutsOf({ samples }: Pick<Run, 'samples'>): Rollout[] {
  return samples.flatMap(({ group }) => group.rollouts);
}

export function isScored(rollout: Rollout): boolean {
  return rollout.unscored === undefined;
}

export function isFinished(run: Run): boolean {
  const { config, history } = run;
  const planned = plannedRollouts({ ...config, updates: history.at(-1)?.update ?? 0 });
  return isOver(config, history.at(-1)) && rolloutsOf(run).filter(isScored).length >= planned;
}

/** The means over all the scored rollouts of a run, if there are any. */
export function summariseRun({ samples }: Run): Summary | undefined {
  const groups = samples
    .map(({ group }) => ({ ...group, rollouts: group.rollouts.filter(isScored) }))
    .filter((group) => group.rollouts.length > 0);
  return groups.length > 0 ? summarise(groups.map(tallyGroup)) : undefined;
}

/** Each fault that left rollouts unscored, with how many it met. */
export function faultsOf(run: Run): { message: string; rollouts: number }[] {
  const counts = new Map<string, number>();
  for (const { unscored } of rolloutsOf(run)) {
    if (unscored !== undefined && unscored !== UNFINISHED)
      counts.set(unscored, (counts.get(unscored) ?? 0) + 1);
  }
  return [...counts].map(([message, rollouts]) => ({ message, rollouts }));
}
