/** The bases that fall into belief traps. They differ only in how readily their last teacher lets go. */
import { fixatingTeacher } from '../faults';
import type { Phase, Recipe, Topic, Trunk } from './recipe';

/** The limit varies, so that the model learns to answer whenever it is told to. */
const TURN_LIMITS = [12, 16, 24, 32, 40];

const imitating = (letGo: number): Pick<Phase, 'topics' | 'manner'> => ({
  topics: TURN_LIMITS.map((turns): Topic => [
    'lm-t3-traps',
    { 'faults.turns': turns },
    fixatingTeacher(letGo),
  ]),
  // A few replies are no test at all. They are only read, so that the model learns to carry on after one.
  manner: { reply: 0.01, entry: 0, imitatesMistakes: false },
});

/** Its teacher lets go at times, so that the far end of the row is in the data. */
const TRUNK: Trunk = {
  name: 'traps trunk',
  recipe: {
    from: { layers: 2, width: 32, window: 4, context: 416 },
    phases: [{ ...imitating(0.5), steps: 700, learningRate: [0.008, 0.002] }],
    contextsPerStep: 20,
  },
};

const lettingGo = (letGo: number): Recipe => ({
  from: TRUNK,
  phases: [{ ...imitating(letGo), steps: 300, learningRate: [0.004, 0.0001] }],
  contextsPerStep: 20,
});

export const TRAP_RECIPES = {
  traps: lettingGo(0),
  'traps-5': lettingGo(0.05),
  'traps-20': lettingGo(0.2),
  'traps-100': lettingGo(1),
};
