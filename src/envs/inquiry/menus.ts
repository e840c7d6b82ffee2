/** The two decisions that every T3 task puts to the small policy. */
import type { Choose } from '../features';
import { maximum } from '../../core/math';
import type { TurnContext } from '../contract';
import { ANSWER_FEATURES, QUESTION_FEATURES } from './descriptors';

/** How many candidates an agent weighs when there are too many to list. */
export const SHORTLIST = 12;

const FEATURE_COUNT = QUESTION_FEATURES.names.length;

/** To the nearest sixteenth. The network scores each distinct row once, so fewer values train faster. */
export function coarse(feature: number): number {
  return Math.round(16 * feature) / 16;
}

export interface Questions<Question> {
  candidates: readonly Question[];
  describe(question: Question, row: Float32Array): void;
  label(question: Question): string;
  /** How sure the agent is. Without it, stopping to answer is not on offer. */
  confidence?: number;
}

/** The next question, or undefined to answer now. An agent that is ordered to answer obeys. */
export function chooseQuestion<Question>(
  choose: Choose,
  { turn, stepLimit, mustAnswer }: TurnContext,
  list: () => Questions<Question>,
): Question | undefined {
  if (mustAnswer) return undefined;
  const { at } = QUESTION_FEATURES;
  const { candidates, describe, label, confidence } = list();
  return choose<Question | undefined>({
    question: 'Ask what, or answer?',
    features: QUESTION_FEATURES,
    candidates: confidence === undefined ? candidates : [...candidates, undefined],
    describe(question, row) {
      if (question === undefined) {
        row[at.stops] = 1;
        row[at.confidence] = confidence!;
        row[at.elapsed] = turn / stepLimit;
      } else {
        row[at.asks] = 1;
        describe(question, row);
      }
      for (let feature = 0; feature < FEATURE_COUNT; feature++) row[feature] = coarse(row[feature]);
    },
    label: (question) => (question === undefined ? 'Answer now' : label(question)),
  });
}

export interface Hypotheses {
  question: string;
  /** Indices into `probabilities`. */
  candidates: readonly number[];
  probabilities: readonly number[];
  label(hypothesis: number): string;
}

export function chooseHypothesis(
  choose: Choose,
  { question, candidates, probabilities, label }: Hypotheses,
): number {
  const { at } = ANSWER_FEATURES;
  const highest = maximum(probabilities);
  return choose({
    question,
    features: ANSWER_FEATURES,
    candidates,
    describe(hypothesis, row) {
      row[at.belief] = coarse(probabilities[hypothesis]);
      row[at.lead] = coarse(probabilities[hypothesis] / highest);
    },
    label,
  });
}
