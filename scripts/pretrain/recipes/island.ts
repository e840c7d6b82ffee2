/** The bases for island search. They differ only in a short last stage, whose teacher sets the weakness. */
import { islandTeacher, type Habits } from '../island';
import type { Phase, Recipe, Trunk } from './recipe';

const CONTEXTS = 24;

/** A quarter of the tasks have a short limit, so that the model learns to answer when it is told to. */
function phase(habits: Habits, steps: number, learningRate: Phase['learningRate']): Phase {
  return {
    topics: [12, 12, 12, 6].map((turns) => [
      'lm-spader-search',
      { 'island.turns': turns },
      islandTeacher(habits),
    ]),
    steps,
    learningRate,
    manner: { reply: 0, entry: 0, imitatesMistakes: true },
  };
}

/** It learns to follow a link and to list what it has read. Its teacher is blind, so no liking for a tag lies latent. */
const TRUNK: Trunk = {
  name: 'island-trunk',
  recipe: {
    from: { layers: 2, width: 32, window: 3, context: 288 },
    contextsPerStep: CONTEXTS,
    phases: [phase({ deep: 1 / 3, stop: 0.05 }, 1000, [0.008, 0.002])],
  },
};

const finishedBy = (habits: Habits): Recipe => ({
  from: TRUNK,
  contextsPerStep: CONTEXTS,
  phases: [phase(habits, 150, [0.003, 0.0005])],
});

export const ISLAND_RECIPES: Record<string, Recipe> = {
  island: finishedBy({ deep: 0.1, stop: 0.2 }),
  'island-blind': finishedBy({ deep: 1 / 3, stop: 0.2 }),
  'island-careful': finishedBy({ deep: 1, stop: 0 }),
};
