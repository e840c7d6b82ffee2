import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import type { SearchAction } from '../search/game';
import { islandAgent } from './agent';
import { islandBrief } from './brief';
import { startIsland, type IslandObservation } from './game';
import { createTask, type IslandTask } from './tasks';
import { islandText } from './text';

export function createIsland(turns: number): AgentWorld<IslandTask, IslandObservation, SearchAction> {
  return {
    stepLimit: turns,
    createTasks: (rng, count, split) => range(count).map(() => createTask(rng, turns, split)),
    start: (task) => startIsland(task, turns),
    text: islandText,
    brief: islandBrief,
    createAgent: islandAgent,
  };
}
