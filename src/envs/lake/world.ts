import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import { LAKE_CLAIMS, LakeAgent } from './agent';
import { lakeBrief } from './brief';
import { startLake, type LakeAction, type LakeObservation, type LakeTask } from './game';
import { generateMap, LEVELS, type Level } from './map';
import { CODES, lakeText } from './text';

export function createLake(level: Level): AgentWorld<LakeTask, LakeObservation, LakeAction> {
  const { stepLimit } = LEVELS[level];
  return {
    stepLimit,
    createTasks(rng, count) {
      const mapping = rng.shuffled(CODES);
      return range(count).map(() => ({ map: generateMap(level, rng), mapping }));
    },
    start: (task) => startLake(task, stepLimit),
    text: lakeText,
    brief: lakeBrief,
    createAgent: (first, note) => new LakeAgent(first, note),
    claims: () => LAKE_CLAIMS.flat(),
  };
}
