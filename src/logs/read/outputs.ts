/** Inspect's own outputs, which are often saved in the folder of the log that they came from. */
import { has, type Row } from './values';

export type OutputKind = 'turns' | 'rollouts' | 'findings';

/** By a file's first record. */
export function outputKind(first: Row): OutputKind | undefined {
  if (has(first, 'rollout_reward', 'baseline', 'logged_advantage')) return 'turns';
  if (has(first, 'format', 'scoring', 'episodes')) return 'rollouts';
  return has(first, 'format', 'warnings', 'findings') ? 'findings' : undefined;
}
