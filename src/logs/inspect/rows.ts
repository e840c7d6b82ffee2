/** What the list of groups shows of each. */
import { maximum, mean, minimum } from '../../core/math';
import type { GroupFacts } from '../diagnose/facts';

export interface GroupRow extends Pick<GroupFacts, 'id' | 'task' | 'step' | 'flat'> {
  key: string;
  size: number;
  reward: number | null;
  spread: number;
  length: number;
  /** The first rollouts' advantages. */
  strip: number[];
}

const STRIP = 8;

export function rowOf({ id, task, step, flat, rollouts }: GroupFacts, key: string): GroupRow {
  const rewards = rollouts.flatMap(({ reward }) => reward ?? []);
  const isScored = rewards.length > 0;
  return {
    key,
    id,
    task,
    step,
    flat,
    size: rollouts.length,
    reward: isScored ? mean(rewards) : null,
    spread: isScored && !flat ? maximum(rewards) - minimum(rewards) : 0,
    length: mean(rollouts.map(({ length }) => length)),
    strip: rollouts.slice(0, STRIP).map(({ advantage }) => advantage),
  };
}
