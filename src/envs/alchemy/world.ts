import type { World } from '../contract';
import { AlchemyAgent } from './agent';
import { pairTable } from './claims';
import { startAlchemy, type AlchemyAction, type AlchemyObservation } from './game';
import { LEVELS, type Level } from './graph';
import { generateTasks, type AlchemyTask } from './tasks';
import { alchemyText } from './text';

export function createAlchemy(level: Level): World<AlchemyTask, AlchemyObservation, AlchemyAction> {
  const { stepLimit } = LEVELS[level];
  return {
    stepLimit,
    createTasks: (rng, count) => generateTasks(level, count, rng),
    start: (task) => startAlchemy(task, stepLimit),
    text: alchemyText,
    createAgent: (first, note) => new AlchemyAgent(first, note),
    claims: ({ elements }) =>
      pairTable(elements).pairs.flatMap((pair) => pair.claims.map(({ claim }) => claim)),
  };
}
