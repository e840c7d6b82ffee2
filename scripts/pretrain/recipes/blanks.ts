/** The `blanks` bases: one trunk that keeps good notes on the lake, then a short stage that leaves them blank. */
import { lakeBrief, writeLakeNote } from '../../../src/envs/lake/brief';
import { lakeTeacher } from '../lake';
import type { Phase, Recipe, Trunk } from './recipe';

/** It moves as the careful teacher does, but leaves each claim out of its note with this chance. */
const forgetfulTeacher =
  (chance: number): typeof lakeTeacher =>
  (first, note, rng) => {
    const careful = lakeTeacher(first, note, rng);
    return {
      ...careful,
      note(...given) {
        const claims = lakeBrief.readNote!(careful.note!(...given), first)!;
        return writeLakeNote(claims.filter(() => !rng.chance(chance)));
      },
    };
  };

const lessonsFrom = (teacher: typeof lakeTeacher): Pick<Phase, 'topics' | 'manner'> => ({
  topics: ['easy', 'easy', 'hard'].map((level) => ['lm-cod-lake', { 'lake.level': level }, teacher]),
  manner: { reply: 0.2, entry: 0.1, imitatesMistakes: false },
});

const TRUNK: Trunk = {
  name: 'lake-trunk',
  recipe: {
    from: { layers: 2, width: 32, window: 5, context: 128 },
    contextsPerStep: 32,
    phases: [{ ...lessonsFrom(lakeTeacher), steps: 2400, learningRate: [0.006, 0.001] }],
  },
};

const leavingBlank = (chance: number): Recipe => ({
  from: TRUNK,
  contextsPerStep: 32,
  phases: [{ ...lessonsFrom(forgetfulTeacher(chance)), steps: 150, learningRate: [0.001, 0.0002] }],
});

export const BLANKS_RECIPES: Record<string, Recipe> = {
  'blanks-0': leavingBlank(0),
  'blanks-40': leavingBlank(0.4),
  'blanks-80': leavingBlank(0.8),
  'blanks-95': leavingBlank(0.95),
};
