/** Would cutting pay? T3's rule at each window on a recorded log, beside cuts that save as much without looking. */
import { t3 } from '../../algorithms/truncation/methods/t3';
import type { TruncationOptions } from '../../algorithms/truncation/options';
import { maximum, minimum, range, sum } from '../../core/math';
import { Rng } from '../../core/rng';
import { episodeOutcome, turnReward, type Episode, type Group } from '../../core/rollout';
import type { Inspector, Scope } from '../inspect/inspector';
import { chunked, type Pause } from '../inspect/pass';
import { cutByRule, DEFAULT_SCORING } from '../inspect/scoring';
import { isStandIn } from '../read/messages';
import { Lengths, limitSavings, matchingProbability, randomSavings, type Savings } from './controls';
import { hasWords, loggedStalls, looksAhead, redundantTurns, userStalls, type StallRule } from './stalls';

export type StallSignal = 'log' | 'own' | 'redundancy';

/** A win that a rule would have cut. `turn` is the one that fired, counted over the whole rollout. */
export interface LostWin {
  group: number;
  rollout: number;
  turn: number;
}

export interface RuleCuts extends Savings {
  signal: StallSignal;
  window: number;
  /** The first few. */
  lost: LostWin[];
}

export interface WeighedRule extends RuleCuts {
  /** It saves as many turns on average. */
  random: Savings & { probability: number };
  /** The longest that saves at least as many. */
  limit: Savings & { turnLimit: number };
}

/** Of the tasks in view on which the agent took a turn. A rollout of a sequence has several. */
export interface CutTotals {
  rollouts: number;
  tasks: number;
  turns: number;
  tokens: number;
  wins: number;
  /** Tasks with no reward, with estimated tokens, or that were cut short already. */
  unscored: number;
  estimated: number;
  truncated: number;
  /** The lowest and the highest reward of a win. */
  winRewards: [number, number];
  /** What a win's reward is above, where the log does not say who won. */
  winBar: number;
}

export interface CutReport {
  totals: CutTotals;
  rules: WeighedRule[];
  /** Every limit, from 1 turn to the longest task's length. */
  limits: WeighedRule['limit'][];
  /** Random cuts, from none to all that can be saved. */
  randoms: Savings[];
  counting: TruncationOptions['counting'];
  win?: string;
  /** The user's rule flagged a turn because of later ones. */
  usesHindsight: boolean;
}

export interface CutOptions {
  /** Its `counting` and `similarity` apply, and its `window` is tried too. */
  truncation?: TruncationOptions;
  /** It takes the place of the log's own signal. */
  stall?: StallRule;
  /** A filter that matches the wins, in place of the log's word. */
  win?: string;
  pause?: Pause;
}

const WINDOWS = [1, 2, 3, 4, 5, 6, 7, 8];
const MOST_LOST = 50;
const HINDSIGHT_CHECKS = 50;
const RANDOM_POINTS = 20;

/** The task's own score, where the reward names one. */
function scoreOf(episode: Episode): number {
  const isNamed = episode.turns.some(({ reward }) => 'outcome' in reward);
  return isNamed ? episodeOutcome(episode) : sum(episode.turns.map(turnReward));
}

/** A task that hit a limit may still have been won on its last turn, so its stop says nothing. */
function statedWin({ solved, stop }: Episode): boolean | undefined {
  if (solved !== undefined) return solved;
  return ['truncated', 'step-limit', 'ended'].includes(stop) ? undefined : stop === 'success';
}

/** A reward above 0 may be pay for a format, so a win must lie in the upper half of the log's scores too. */
function winBarOf(groups: Group[]): number {
  const scores = groups
    .flatMap(({ rollouts }) => rollouts)
    .flatMap(({ episodes, unscored }) => (unscored === undefined ? episodes : []))
    .flatMap((episode) => (episode.kind === 'solve' ? scoreOf(episode) : []));
  const [lowest, highest] = [minimum(scores), maximum(scores)];
  return lowest < highest ? Math.max(0, (lowest + highest) / 2) : 0.5;
}

/** One task of a rollout, without its text. */
interface Task {
  group: number;
  rollout: number;
  episode: number;
  /** The number of its first turn in the rollout. */
  start: number;
  isWin: boolean;
}

/** Adds what T3's rule does to one task, with these flags as its stalls, to the counts at each window. */
function countCuts(
  rules: RuleCuts[],
  { task, episode, stalls }: { task: Task; episode: Episode; stalls: boolean[] },
  truncation: TruncationOptions,
): void {
  if (!stalls.includes(true)) return;
  const turns = episode.turns.map((turn, at) => ({
    ...turn,
    signals: { ...turn.signals, stalled: stalls[at] },
  }));
  for (const rule of rules) {
    const options = { ...truncation, rule: t3.name, signal: 'ground-truth' as const, window: rule.window };
    const cut = cutByRule({ ...episode, turns }, { rule: t3, options, rng: new Rng(0) });
    const saved = cut ? turns.slice(cut.turn + 1).filter(({ masked }) => !masked) : [];
    // A longer window cannot fire sooner.
    if (!cut || saved.length === 0) return;
    rule.cut++;
    rule.turnsSaved += saved.length;
    rule.tokensSaved += sum(saved.map(({ tokens }) => tokens));
    if (task.isWin && rule.winsLost++ < MOST_LOST)
      rule.lost.push({ group: task.group, rollout: task.rollout, turn: task.start + cut.turn });
  }
}

/** The tasks in view by group, with what can be counted without their text. */
function surveyOf(
  groups: Group[],
  scope: Scope,
  wins: Scope['matches'],
): { tasks: Map<number, Task[]>; totals: CutTotals; lengths: Lengths } {
  const [tasks, lengths] = [new Map<number, Task[]>(), new Lengths()];
  const totals: CutTotals = {
    ...{ rollouts: 0, tasks: 0, turns: 0, tokens: 0, wins: 0, unscored: 0, estimated: 0, truncated: 0 },
    winRewards: [Infinity, -Infinity],
    winBar: winBarOf(groups),
  };
  for (const { index: group } of scope.groups) {
    const own: Task[] = [];
    for (const rollout of scope.matches?.get(group) ?? groups[group].rollouts.keys()) {
      const { episodes, unscored, tokensEstimated } = groups[group].rollouts[rollout];
      let end = 0;
      episodes.forEach((episode, index) => {
        const start = (end += episode.turns.length) - episode.turns.length;
        const tokens = episode.turns.flatMap((turn) => (turn.masked || isStandIn(turn) ? [] : turn.tokens));
        if (episode.kind !== 'solve' || tokens.length === 0) return;
        const isWin = wins
          ? !!wins.get(group)?.includes(rollout)
          : unscored === undefined && (statedWin(episode) ?? scoreOf(episode) > totals.winBar);
        if (own.at(-1)?.rollout !== rollout) totals.rollouts++;
        own.push({ group, rollout, episode: index, start, isWin });
        lengths.add(tokens, isWin);
        totals.tasks++;
        totals.turns += tokens.length;
        totals.tokens += sum(tokens);
        if (unscored !== undefined && !wins) totals.unscored++;
        if (tokensEstimated) totals.estimated++;
        if (episode.cut) totals.truncated++;
        if (!isWin) return;
        const [score, [low, high]] = [scoreOf(episode), totals.winRewards];
        totals.wins++;
        totals.winRewards = [Math.min(low, score), Math.max(high, score)];
      });
    }
    tasks.set(group, own);
  }
  return { tasks, totals, lengths };
}

export async function weighCuts(inspector: Inspector, scope: Scope, options: CutOptions): Promise<CutReport> {
  const { truncation = DEFAULT_SCORING.truncation, stall, pause } = options;
  const { log, matcher } = inspector;
  const win = options.win?.trim() || undefined;
  const wins = win ? await matcher.matches(win, scope.groups, scope.catalogue, pause) : undefined;
  const { tasks, totals, lengths } = surveyOf(log.groups, scope, wins);

  const windows = [...new Set([...WINDOWS, truncation.window || 1])];
  const counts = new Map<StallSignal, RuleCuts[]>();
  const count = (signal: StallSignal, task: Task, episode: Episode, stalls: boolean[]): void => {
    const none = { signal, cut: 0, winsLost: 0, turnsSaved: 0, tokensSaved: 0 };
    if (!counts.has(signal))
      counts.set(
        signal,
        windows.map((window) => ({ ...none, window, lost: [] })),
      );
    countCuts(counts.get(signal)!, { task, episode, stalls }, truncation);
  };
  let [done, checked, usesHindsight] = [0, 0, false];
  for (const chunk of chunked(log, lengths.longest > 1 ? [...tasks.keys()].map((index) => [index]) : [])) {
    for (const [at, { id, rollouts }] of (await log.withText(chunk)).entries()) {
      for (const task of tasks.get(chunk[at])!) {
        const episode = rollouts[task.rollout].episodes[task.episode];
        if (stall) {
          const where = `rollout ${task.rollout + 1} of the group "${id}"`;
          const stalls = userStalls(episode, stall, where);
          if (stalls.includes(true) && checked++ < HINDSIGHT_CHECKS)
            usesHindsight ||= looksAhead(episode, stalls, stall, where);
          count('own', task, episode, stalls);
        } else if (episode.turns.some(({ signals }) => signals?.stalled !== undefined))
          count('log', task, episode, loggedStalls(episode));
        if (episode.turns.some(hasWords))
          count('redundancy', task, episode, redundantTurns(episode, truncation));
      }
      await pause?.(++done / tasks.size);
    }
  }

  const limits = range(lengths.longest).map((last) => ({
    turnLimit: last + 1,
    ...limitSavings(lengths, last + 1),
  }));
  const randomFor = (turnsSaved: number): WeighedRule['random'] => {
    const probability = matchingProbability(lengths, turnsSaved);
    return { probability, ...randomSavings(lengths, probability), turnsSaved };
  };
  const rules = (['own', 'log', 'redundancy'] as const)
    .flatMap((signal) => counts.get(signal) ?? [])
    .map((rule) => ({
      ...rule,
      random: randomFor(rule.turnsSaved),
      limit: limits.findLast(({ turnsSaved }) => turnsSaved >= rule.turnsSaved)!,
    }));
  const most = totals.turns - totals.tasks;
  const randoms = range(RANDOM_POINTS + 1).map((point) => randomFor((most * point) / RANDOM_POINTS));
  return { totals, rules, limits, randoms, counting: truncation.counting, win, usesHindsight };
}
