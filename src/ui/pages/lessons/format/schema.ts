/** The shape of a lesson file. Every value arrives as text, so `no` is never a boolean and `1.10` never a number. */
import * as z from 'zod';
import { DIALS, type PaperName } from '../../../../experiments/results/dials';
import { RECORDED_VIEWS, VIEW_KINDS, type ViewName } from './views';

const LESSON_VERSION = 1;

const expected = (what: string): { error(issue: { input?: unknown }): string } => ({
  error: ({ input }) => (input === undefined ? 'is missing' : `must be ${what}`),
});

const text = (longest: number): z.ZodString =>
  z
    .string(expected('text. Put it in quotes, or under ">"'))
    .trim()
    .min(1, 'is empty')
    .max(longest, `must be at most ${longest} characters long`);

function number(what: string, fits: (value: number) => boolean = () => true): z.ZodType<number> {
  return z
    .string(expected(what))
    .transform((typed) => (typed.trim() === '' ? NaN : Number(typed)))
    .refine((value) => Number.isFinite(value) && fits(value), `must be ${what}`);
}

const whole = (min: number, max: number): z.ZodType<number> =>
  number(
    `a whole number from ${min} to ${max}`,
    (value) => Number.isInteger(value) && value >= min && value <= max,
  );

/** A Map keeps the file's order, which an object would not for keys such as "16" and "4". */
const pairs = <Value>(value: z.ZodType<Value>): z.ZodType<Map<string, Value>> =>
  z.map(z.string(), value, expected('a list of "name: value" lines'));

function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape).join(', ');
  return z.preprocess(
    (value) => (value instanceof Map ? Object.fromEntries(value) : value),
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `has no field "${issue.keys[0]}". Its fields are ${known}`
          : expected(`a set of fields: ${known}`).error(issue),
    }),
  ) as never;
}

/** A single entry need not be written as a list. */
const list = <Entry>(entry: z.ZodType<Entry>, most: number): z.ZodType<Entry[]> =>
  z.preprocess(
    (value) => (typeof value === 'string' ? [value] : value),
    z.array(entry, expected('a list')).max(most, `can have at most ${most} entries`),
  );

/** A name with nothing after its colon has no settings. */
const settings = z.preprocess(
  (value) => (value === '' ? new Map() : value),
  pairs(z.string(expected('a single value. Name a setting by its whole path, such as batch.groups'))),
);

const VIEWS = Object.keys(VIEW_KINDS) as ViewName[];
const BEFORE = [...RECORDED_VIEWS, 'transcript' as const];
const PAPERS = Object.keys(DIALS) as PaperName[];

const step = fields({
  title: text(120),
  text: text(2000),
  question: text(400),
  options: pairs(text(200)),
  answer: text(200).optional(),
  test: fields({
    figure: text(300),
    against: number('a number').default(0),
    matters: number('a number above 0: the smallest gap that counts', (value) => value > 0),
  }).optional(),
  preset: text(100).optional(),
  settings: settings.optional(),
  variants: pairs(settings).optional(),
  seeds: whole(1, 20).default(1),
  /** The settings that the learner may change. */
  controls: list(text(100), 8).default([]),
  charts: list(text(100), 6).default([]),
  view: z.enum(VIEWS, `must be one of ${VIEWS.join(', ')}`).optional(),
  /** What to look at while predicting. */
  before: z.enum(BEFORE, `must be one of ${BEFORE.join(', ')}`).optional(),
  /** The paper whose chart of when it helps goes under the step's own. */
  dial: z.enum(PAPERS, `must be one of ${PAPERS.join(', ')}`).optional(),
  explanation: list(text(2000), 8).refine((paragraphs) => paragraphs.length > 0, 'is empty'),
  when: pairs(text(2000)).optional(),
  /** A question to answer in writing. */
  reflect: text(400).optional(),
});
export type StepFields = z.output<typeof step>;
export type LessonFields = z.output<typeof lessonSchema>;

export const lessonSchema = fields({
  version: number(
    `${LESSON_VERSION}. A later one needs a newer Credit Lab`,
    (value) => value === LESSON_VERSION,
  ).optional(),
  title: text(120),
  summary: text(400).default(''),
  topic: text(40).default(''),
  minutes: whole(1, 600).optional(),
  steps: list(step, 30).refine((steps) => steps.length > 0, 'is empty'),
});
