/** SPADER's shaping (arXiv 2606.00593). It needs the whole group, so it is settled after play. */
import { counted } from '../../core/lists';
import { clamp, ratio, sum } from '../../core/math';
import { turnOutcome, type Episode, type Group } from '../../core/rollout';
import type { RewardOptions } from './options';

/** β · exp(−λ (N − 1)), for an entity that N of the group's rollouts found. */
export function noveltyPremium(finders: number, { novelty, noveltyDecay }: RewardOptions): number {
  return novelty * Math.exp(-noveltyDecay * (finders - 1));
}

/** The paper's c · clamp((k − 100) / 100, 0, 1), with 100 updates replaced by a share of the run. */
export function queryCost(progress: number, { toolCost, costWarmup }: RewardOptions): number {
  return costWarmup === 0 ? toolCost : toolCost * clamp(progress / costWarmup - 1, 0, 1);
}

function countFinders(peers: Episode[]): Map<string, number> {
  return counted(
    peers.flatMap(({ turns }) => [...new Set(turns.flatMap((turn) => turn.signals?.found ?? []))]),
  );
}

function shapeEpisode(
  episode: Episode,
  finders: Map<string, number>,
  cost: number,
  options: RewardOptions,
): void {
  const goldCount = episode.metrics?.goldCount ?? 0;
  const known = new Set<string>();
  for (const turn of episode.turns) {
    const { reward, signals } = turn;
    const fresh = [...new Set(signals?.found)].filter((entity) => !known.has(entity));
    for (const entity of fresh) known.add(entity);
    const parts = {
      discovery: ratio(options.discovery * fresh.length, goldCount),
      novelty: ratio(sum(fresh.map((entity) => noveltyPremium(finders.get(entity)!, options))), goldCount),
      cost: ratio(-cost * (signals?.queries ?? 0), goldCount),
      format: signals?.badFormat ? -options.formatPenalty : 0,
      // Kept as a part of its own, so that `outcome` still reports the task's score.
      reweighting: (options.outcome - 1) * turnOutcome(turn),
    };
    // A task that splits its score may have a part of the same name.
    const prefix = turn.score === undefined ? '' : 'shaping.';
    for (const [name, value] of Object.entries(parts)) if (value !== 0) reward[prefix + name] = value;
  }
}

/** Adds the shaping parts to the group's turns. `progress` is the share of the run that is done. */
export function settleRewards(group: Group, options: RewardOptions, progress: number): void {
  const { outcome, discovery, novelty, toolCost, formatPenalty } = options;
  if (outcome === 1 && discovery + novelty + toolCost + formatPenalty === 0) return;
  const scored = group.rollouts.filter((rollout) => rollout.unscored === undefined);
  scored[0]?.episodes.forEach((_, index) => {
    const peers = scored.map((rollout) => rollout.episodes[index]);
    const finders = countFinders(peers);
    for (const episode of peers) shapeEpisode(episode, finders, queryCost(progress, options), options);
  });
}
