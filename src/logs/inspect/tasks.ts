/** Two runs held against each other on the tasks that both have. */
import { bucketed } from '../../core/lists';
import { mean } from '../../core/math';
import { spanOf } from '../diagnose/finding';
import { isWithin } from '../diagnose/suspects';
import type { GroupRow } from './rows';

export interface SharedTask {
  task: string;
  /** For each run: the task's scored groups in order of step, and their mean reward. */
  groups: GroupRow[][];
  rewards: number[];
  /** The second run's reward, less the first's. */
  difference: number;
}

/** The steps that both runs cover, if they have any. A run that trained for longer is not the better for it. */
export function sharedSteps(one: GroupRow[], other: GroupRow[]): [number, number] | undefined {
  const [first, second] = [one, other].map(spanOf);
  if (!first || !second) return undefined;
  const [from, to] = [Math.max(first[0], second[0]), Math.min(first[1], second[1])];
  return from <= to ? [from, to] : undefined;
}

/** Within the shared steps. Those that differ most come first. */
export function sharedTasks(one: GroupRow[], other: GroupRow[]): SharedTask[] {
  const steps = sharedSteps(one, other);
  const [first, second] = [one, other].map((rows) => {
    const scored = rows
      .filter(({ reward, step }) => reward !== null && (!steps || isWithin(step, steps)))
      .sort((a, b) => (a.step ?? 0) - (b.step ?? 0));
    return new Map(bucketed(scored, ({ task }) => task).map((own) => [own[0].task, own]));
  });
  return [...first.keys()]
    .filter((task) => second.has(task))
    .map((task) => {
      const groups = [first.get(task)!, second.get(task)!];
      const rewards = groups.map((own) => mean(own.map(({ reward }) => reward!)));
      return { task, groups, rewards, difference: rewards[1] - rewards[0] };
    })
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
}
