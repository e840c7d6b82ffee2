/** Sums over groups, small enough to cross from a worker, and the means that charts draw from them. */
import { ratio, sum } from '../core/math';
import {
  episodeOutcome,
  isFlat,
  STOP_REASONS,
  turnReward,
  type Group,
  type StopReason,
  type Turn,
} from '../core/rollout';

export interface Summary {
  /** The task's own score, averaged over solve episodes. Shaping is left out. */
  reward: number;
  /** Turns per solve episode. */
  turns: number;
  rewardByPosition: number[];
  successByPosition: number[];
  /** Shaped reward earned on each turn, per solve episode. */
  rewardByTurn: number[];
  /** Gold entities first retrieved on each turn, per solve episode. Empty without search. */
  discoveriesByTurn: number[];
  /** Counts by the turn on which a solve episode ended, or on which its rule fired. */
  stops: Record<StopReason, number[]>;
  truncatedShare: number;
  flatShare: number;
  /** The means of the task's own measures. */
  metrics: Record<string, number>;
}

/** The measure that a probe's tallies add. */
export const EXPECTED_REWARD = 'expectedReward';

/** Named series that add up element by element. */
export type Tally = Record<string, number[]>;

function add(tally: Tally, name: string, index: number, amount: number): void {
  const series = (tally[name] ??= []);
  while (series.length <= index) series.push(0);
  series[index] += amount;
}

function discoveries(turns: Turn[]): number[] {
  const known = new Set<string>();
  return turns.map(({ signals }) => {
    const before = known.size;
    for (const entity of signals?.found ?? []) known.add(entity);
    return known.size - before;
  });
}

export function tallyGroup(group: Group): Tally {
  const tally: Tally = { groups: [1], flat: [isFlat(group) ? 1 : 0] };
  let tokens = 0;
  for (const { episodes, unscored } of group.rollouts) {
    add(tally, 'rollouts', 0, 1);
    if (episodes.some((episode) => episode.cut)) add(tally, 'cut', 0, 1);
    for (const episode of episodes) {
      const { kind, position, turns, stop, cut, solved, metrics } = episode;
      for (const turn of turns) tokens += turn.tokens;
      if (kind === 'solve' || stop === 'service-error')
        add(tally, stop, cut?.turn ?? Math.max(0, turns.length - 1), 1);
      if (kind !== 'solve' || unscored !== undefined) continue;
      add(tally, 'episodes', position, 1);
      add(tally, 'outcome', position, episodeOutcome(episode));
      add(tally, 'solved', position, solved ? 1 : 0);
      add(tally, 'turns', 0, turns.length);
      turns.forEach((turn, index) => add(tally, 'turnReward', index, turnReward(turn)));
      if (metrics?.goldCount)
        discoveries(turns).forEach((count, index) => add(tally, 'discoveries', index, count));
      for (const name in metrics) {
        add(tally, `metric:${name}`, 0, metrics[name]);
        add(tally, `metric:${name}`, 1, 1);
      }
    }
  }
  tally.tokens = [tokens];
  return tally;
}

export function totalOf(tallies: Tally[], name: 'rollouts' | 'tokens' | 'forks' | 'forkTokens'): number {
  return sum(tallies.map((tally) => tally[name]?.[0] ?? 0));
}

export function summarise(tallies: Tally[]): Summary {
  const merged: Tally = {};
  for (const tally of tallies) {
    for (const name in tally) tally[name].forEach((amount, index) => add(merged, name, index, amount));
  }
  const series = (name: string): number[] => merged[name] ?? [];
  const share = (part: string, whole: string): number => ratio(sum(series(part)), sum(series(whole)));
  const byPosition = (name: string): number[] =>
    series(name).map((total, at) => ratio(total, merged.episodes[at]));
  const perEpisode = (name: string): number[] => series(name).map((total) => total / sum(merged.episodes));
  const metrics = Object.entries(merged)
    .filter(([name]) => name.startsWith('metric:'))
    .map(([name, [total, count]]) => [name.slice('metric:'.length), total / count]);
  return {
    reward: share('outcome', 'episodes'),
    turns: share('turns', 'episodes'),
    rewardByPosition: byPosition('outcome'),
    successByPosition: byPosition('solved'),
    rewardByTurn: perEpisode('turnReward'),
    discoveriesByTurn: perEpisode('discoveries'),
    stops: Object.fromEntries(STOP_REASONS.map((stop) => [stop, series(stop)])) as Summary['stops'],
    truncatedShare: share('cut', 'rollouts'),
    flatShare: share('flat', 'groups'),
    metrics: Object.fromEntries(metrics),
  };
}
