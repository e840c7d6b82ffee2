/** A learner's predictions and answers, as a table to hand in. */
import type { Cell } from '../../../logs/report/csv';
import { download, fileStem } from '../../components/download';
import type { Step } from './format/lesson';
import { stepKey, workIn } from './keeping/progress';
import type { Shelved } from './keeping/shelf';
import { useStored } from './keeping/stored';

const HEAD = [
  'lesson',
  'step',
  'question',
  'prediction',
  'answer',
  'as predicted',
  'evidence',
  'settings changed',
  'written question',
  'written answer',
];

export const labelOf = ({ options }: Step, key?: string): string | undefined =>
  options.find((option) => option.key === key)?.label;

/** One row for each step with a prediction. */
export function answerRows(lessons: Shelved[], stored: Record<string, unknown>): Cell[][] {
  return lessons.flatMap(({ name, lesson }) =>
    lesson.steps.flatMap((step, index) => {
      const { prediction, result, words } = workIn(stored, stepKey(name, index));
      if (prediction === undefined) return [];
      const matched = result?.answer && (result.answer === prediction ? 'yes' : 'no');
      const [predicted, answer] = [prediction, result?.answer].map((key) => labelOf(step, key));
      return [
        [
          lesson.title,
          index + 1,
          step.question,
          predicted,
          answer,
          matched,
          result?.reason,
          result?.settings,
          step.reflect,
          words,
        ],
      ];
    }),
  );
}

export async function downloadAnswers(lessons: Shelved[]): Promise<void> {
  const { toCsv } = await import('../../../logs/report/csv');
  const name = lessons.length === 1 ? fileStem(lessons[0].lesson.title) : 'credit-lab';
  // Without the byte-order mark, Excel would not read it as UTF-8.
  download(
    `${name}-answers.csv`,
    `\ufeff${toCsv([HEAD, ...answerRows(lessons, useStored.getState())])}`,
    'text/csv',
  );
}
