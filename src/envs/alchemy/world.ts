import type { AgentWorld } from '../agent';
import { AlchemyAgent } from './agent';
import { alchemyBrief, withShortNames } from './brief';
import { pairTable } from './claims';
import { startAlchemy, type AlchemyAction, type AlchemyObservation } from './game';
import { LEVELS, type Level } from './graph';
import { generateTasks, type AlchemyTask } from './tasks';
import { alchemyText } from './text';

export function createAlchemy(
  level: Level,
  brief = false,
): AgentWorld<AlchemyTask, AlchemyObservation, AlchemyAction> {
  const { stepLimit } = LEVELS[level];
  return {
    stepLimit,
    createTasks(rng, count) {
      const tasks = generateTasks(level, count, rng);
      return brief ? withShortNames(tasks) : tasks;
    },
    start: (task) => startAlchemy(task, stepLimit),
    text: alchemyText,
    brief: brief ? alchemyBrief(level) : undefined,
    createAgent: (first, note) => new AlchemyAgent(first, note),
    claims: ({ elements }) =>
      pairTable(elements).pairs.flatMap((pair) => pair.claims.map(({ claim }) => claim)),
  };
}
