/** Checks what a user's environment returns. Anything doubtful leaves the rollout unscored, so nothing is misread. */
import * as z from 'zod';
import { ServiceError } from '../../core/errors';

export class BadReward extends ServiceError {}

const LONGEST_TEXT = 1_000_000;
const REQUIRED = ['observation', 'reward', 'done'];

const text = z.string('text').max(LONGEST_TEXT, 'text of at most a million characters');
const flag = z.boolean('true or false').nullish();
const FINITE = 'a finite number';
// Credit is computed in float32.
const amount = z.preprocess(
  (value) => (typeof value === 'boolean' ? Number(value) : value),
  z.number(FINITE).refine((value) => Number.isFinite(Math.fround(value)), `${FINITE} below 3e38`),
);
const count = z.int('a whole number').nonnegative('a whole number').nullish();
const state = z
  .unknown()
  .optional()
  .transform((value) =>
    typeof value === 'string' ? value : value == null ? undefined : JSON.stringify(value),
  );

const openingSchema = z.object(
  { observation: text, rules: text.nullish(), state, goldCount: count },
  '{ observation, step }',
);

const resultSchema = z
  .object(
    {
      reward: amount,
      done: z.boolean('true or false'),
      observation: text.nullish(),
      success: flag,
      stalled: flag,
      state,
      found: z
        .array(z.union([z.string(), z.number().transform(String)], 'text'), 'a list of names')
        .nullish(),
      queries: count,
      parts: z.record(z.string(), amount, 'an object of numbers').nullish(),
    },
    '{ observation, reward, done }',
  )
  .refine(({ observation, done }) => done || observation != null, { path: ['observation'], error: 'text' });

export type Opening = z.output<typeof openingSchema>;
export type Result = z.output<typeof resultSchema>;

function shown(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (value instanceof Promise) return 'a promise';
  return typeof value === 'number' ? String(value) : JSON.stringify(value).slice(0, 60);
}

function read<Value>(schema: z.ZodType<Value>, call: string, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const value = path.reduce((node, key) => Object(node)[key], given);
  const place = path.length > 0 ? ` as its ${path.join('.')}` : '';
  const Fault = path[0] === 'reward' || path[0] === 'parts' ? BadReward : ServiceError;
  throw new Fault(`Your environment's ${call} returned ${shown(value)}${place}, which must be ${message}.`);
}

/** The optional fields among a server's. Others' servers use the same names for other things, so the type must fit too. */
export function signalsIn(fields: Record<string, unknown>): Record<string, unknown> {
  const optional = Object.entries({ ...openingSchema.shape, ...resultSchema.shape }).filter(
    ([name, schema]) => !REQUIRED.includes(name) && name in fields && schema.safeParse(fields[name]).success,
  );
  return Object.fromEntries(optional.map(([name]) => [name, fields[name]]));
}

export const readOpening = (given: unknown): Opening => read(openingSchema, 'start', given);
export const readResult = (given: unknown): Result => read(resultSchema, 'step', given);
