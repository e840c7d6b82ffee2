/** A learner's predictions and answers, as a table to hand in. */
import type { Cell } from '../../../logs/report/csv';
import { downloadTable, fileStem } from '../../components/download';
import type { Step } from './format/lesson';
import { stepKey, workIn, type Work } from './keeping/progress';
import type { Shelved } from './keeping/shelf';
import { useStored } from './keeping/stored';

export const labelOf = ({ options }: Step, key?: string): string | undefined =>
  options.find((option) => option.key === key)?.label;

interface Answered extends Work {
  title: string;
  step: Step;
  index: number;
}

const COLUMNS: Record<string, (answered: Answered) => Cell> = {
  lesson: ({ title }) => title,
  step: ({ index }) => index + 1,
  question: ({ step }) => step.question,
  prediction: ({ step, prediction }) => labelOf(step, prediction),
  answer: ({ step, result }) => labelOf(step, result?.answer),
  'as predicted': ({ result, prediction }) => result?.answer && (result.answer === prediction ? 'yes' : 'no'),
  evidence: ({ result }) => result?.reason,
  'settings changed': ({ result }) => result?.settings,
  'written question': ({ step }) => step.reflect,
  'written answer': ({ words }) => words,
};

/** One row for each step with a prediction. */
export function answerRows(lessons: Shelved[], stored: Record<string, unknown>): Cell[][] {
  return lessons
    .flatMap(({ name, lesson: { title, steps } }) =>
      steps.map((step, index) => ({ title, step, index, ...workIn(stored, stepKey(name, index)) })),
    )
    .filter(({ prediction }) => prediction !== undefined)
    .map((answered) => Object.values(COLUMNS).map((cellOf) => cellOf(answered)));
}

export function downloadAnswers(lessons: Shelved[]): Promise<void> {
  const name = lessons.length === 1 ? fileStem(lessons[0].lesson.title) : 'credit-lab';
  return downloadTable(`${name}-answers.csv`, [
    Object.keys(COLUMNS),
    ...answerRows(lessons, useStored.getState()),
  ]);
}
