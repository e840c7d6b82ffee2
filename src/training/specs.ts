import { groupSpecs, type GroupSpec } from '../rollouts/spec';
import type { Position } from './checkpoint';
import type { Config } from './config/schema';
import { shareDone } from './length';

/** The groups that the update after this position plays. */
export function trainingSpecs(
  config: Config,
  { update = 0, decisions = 0, threshold }: Partial<Position> = {},
  round = 0,
): GroupSpec[] {
  const { groups, rollouts } = config.batch;
  return groupSpecs(config, `update ${update + 1}${round > 0 ? `, round ${round + 1}` : ''}`, groups, {
    split: 'train',
    rollouts,
    progress: shareDone(config, { update, decisions }),
    threshold,
  });
}
