/** The file beside a run that holds its forks. They were paid for, so this is a stored format. */
import * as z from 'zod';
import { attempt, InputError } from '../core/errors';
import { forkSchema } from '../experiments/truth/runTruth';
import { NOTHING_SPENT, type Spending } from '../policies/llm/budget';
import { readText, statusOf } from './files';

const FORMAT = 'credit-lab-forks';
const VERSION = 1;

const header = z.object({ format: z.literal(FORMAT), version: z.int().positive() });
const spending = z
  .record(z.string(), z.number())
  .transform((spent): Spending => ({ ...NOTHING_SPENT, ...spent }));

/** By the hash of their `conditionsOf`, with each run's spending under its `accountOf`. */
const setsSchema = z.record(
  z.string(),
  z.object({ forks: z.record(z.string(), forkSchema), spending: z.record(z.string(), spending) }),
);
export type ForkSets = z.output<typeof setsSchema>;

/** No file, or an empty one, holds no forks. Any other that cannot be read is refused, and so is never replaced. */
export async function loadForks(path: string): Promise<ForkSets> {
  if (!statusOf(path)?.size) return {};
  const text = await readText(path);
  const file: unknown = attempt(() => JSON.parse(text));
  if ((header.safeParse(file).data?.version ?? 0) > VERSION)
    throw new InputError(`${path} comes from a newer version of Credit Lab. Update the lab to use it.`);
  const { data } = header.extend({ sets: setsSchema }).safeParse(file);
  if (!data)
    throw new InputError(
      `${path} is damaged, or holds no forks. Move it away, or name another with --forks.`,
    );
  return data.sets;
}

export const writeForksFile = (sets: ForkSets): string =>
  JSON.stringify({ format: FORMAT, version: VERSION, sets });
