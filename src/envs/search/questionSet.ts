/** Multi-answer questions with their corpus: what the file readers make and the search environment plays. */
import * as z from 'zod';

export const QUESTION_LIMITS = {
  questions: 10_000,
  answers: 1000,
  passages: 50_000,
  /** Of each file. */
  bytes: 50_000_000,
};

const passage = z.object({
  /** Empty when the passage has none. */
  title: z.string(),
  text: z.string(),
});

const answer = z.object({
  /** The name to show, then its aliases. */
  names: z.array(z.string()).min(1),
  /** The one passage that is about it. Without this, any passage that names it finds it. */
  passage: z.int().nonnegative().optional(),
});

const question = z.object({
  text: z.string(),
  answers: z.array(answer).max(QUESTION_LIMITS.answers),
  split: z.enum(['train', 'test']),
});

export const questionSetSchema = z.object({
  questions: z.array(question).min(1).max(QUESTION_LIMITS.questions),
  passages: z.array(passage).min(1).max(QUESTION_LIMITS.passages),
});

export type Passage = z.output<typeof passage>;
export type Answer = z.output<typeof answer>;
export type Question = z.output<typeof question>;
export type QuestionSet = z.output<typeof questionSetSchema>;
