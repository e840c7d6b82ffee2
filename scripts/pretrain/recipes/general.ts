/** The bases `notes` and `inquiry`, each of which knows two environments. */
import { alchemyTeacher } from '../alchemy';
import { circuitsTeacher, numbersTeacher } from '../inquiry';
import { lakeTeacher } from '../lake';
import type { Recipe, Topic } from './recipe';

const SIZE = { layers: 2, width: 48, window: 5 };

const NOTE_TOPICS: Topic[] = [
  ['lm-cod-lake', {}, lakeTeacher],
  ['lm-cod-alchemy', {}, alchemyTeacher],
  ['lm-cod-lake', { 'lake.level': 'hard' }, lakeTeacher],
  ['lm-cod-alchemy', {}, alchemyTeacher],
];

const circuits = (pool: number, turns: number): Topic => [
  'lm-t3-circuits',
  { 'circuits.pool': pool, 'circuits.turns': turns },
  circuitsTeacher,
];

const ERRING = { reply: 0.3, entry: 0, imitatesMistakes: false };

export const GENERAL_RECIPES: Record<string, Recipe> = {
  notes: {
    from: { ...SIZE, context: 128 },
    phases: [
      {
        topics: NOTE_TOPICS,
        steps: 2500,
        learningRate: [0.004, 0.001],
        manner: { reply: 0.2, entry: 0.1, imitatesMistakes: false },
      },
      {
        topics: NOTE_TOPICS,
        steps: 150,
        learningRate: [0.001, 0.0003],
        manner: { reply: 0.35, entry: 0.5, imitatesMistakes: true },
      },
    ],
  },
  inquiry: {
    from: { ...SIZE, context: 160 },
    phases: [
      // From pools of 10 alone it does not learn what the formulas mean, or even to name one of the pool.
      {
        topics: [circuits(2, 3), circuits(3, 5), circuits(4, 6)],
        steps: 2000,
        learningRate: [0.004, 0.003],
        manner: ERRING,
      },
      {
        topics: [circuits(4, 6), circuits(6, 6), circuits(10, 10)],
        steps: 4000,
        learningRate: [0.003, 0.002],
        manner: ERRING,
      },
      {
        topics: [
          ['lm-t3-numbers', {}, numbersTeacher],
          circuits(10, 10),
          ['lm-t3-numbers', { 'numbers.symbols': 5, 'numbers.turns': 5 }, numbersTeacher],
          circuits(6, 6),
        ],
        steps: 2000,
        learningRate: [0.002, 0.001],
        manner: ERRING,
      },
    ],
  },
};
