/** What each preset has to reach, judged on its latest training batches. */
import { mean } from '../src/core/math';
import type { Config } from '../src/training/config/schema';
import type { Evaluations } from '../src/training/players/contract';
import type { UpdateMetrics } from '../src/training/run';

export interface Target {
  label: string;
  isMet(history: UpdateMetrics[]): boolean;
}

/** One batch alone would cross the line early, by luck. */
const WINDOW = 3;
const GAIN = 0.15;

function atLeast(name: string, level: number, read: (metrics: UpdateMetrics) => number): Target {
  return {
    label: `${name} ${level.toFixed(2)}`,
    isMet: (history) => history.length >= WINDOW && mean(history.slice(-WINDOW).map(read)) >= level,
  };
}

export const LAKE_TARGET = atLeast('success on task 4', 0.9, (metrics) => metrics.successByPosition[3]);

export function targetOf(config: Config, { before, random }: Evaluations): Target {
  if (config.preset === 'cod-lake') return LAKE_TARGET;
  if (config.sequence.tasks > 1) {
    const level = before.successByPosition![3] + GAIN;
    return atLeast('success on task 4', level, (metrics) => metrics.successByPosition[3]);
  }
  if (before.recall !== undefined)
    return atLeast('recall', before.recall + GAIN, ({ metrics }) => metrics.recall);
  return atLeast('reward', Math.max(before.reward, random.reward) + GAIN, (metrics) => metrics.reward);
}
