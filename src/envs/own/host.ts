/** Where a user's environment comes from, and what runs it: a thread, the page's sandbox or an OpenEnv server. */
import * as z from 'zod';
import { InputError } from '../../core/errors';
import type { Dataset } from '../contract';

export const OWN_ENVIRONMENT = 'own';
export const MOST_TURNS = 1000;
export const LONGEST_CODE = 1_000_000;
/** OpenEnv's protocol has no limit of its own. */
export const SERVER_TURNS = 20;

const turnLimit = z.int().min(1).max(MOST_TURNS);

/** The content of a run's dataset, so this is a stored format. `imports` is a hash of the files that the module loads. */
const sourceSchema = z.union([
  z.object({ code: z.string(), imports: z.string().optional(), turnLimit }),
  z.object({ address: z.string(), turnLimit }),
]);
export type Source = z.output<typeof sourceSchema>;

export function datasetOf(name: string, content: Source): Dataset {
  return { environment: OWN_ENVIRONMENT, name, content };
}

/** Undefined for a run of a built-in environment. */
export function sourceOf(dataset?: Dataset): Source | undefined {
  if (dataset?.environment !== OWN_ENVIRONMENT) return undefined;
  const { data } = sourceSchema.safeParse(dataset.content);
  if (!data) throw new InputError(`The record of the environment ${dataset.name} is damaged.`);
  return data;
}

/** What a visitor of the page agrees to: running this code, or connecting to this address. */
export function consentKey(source: { code: string } | { address: string }): string {
  return 'code' in source ? `run ${source.code}` : `connect ${source.address}`;
}

export const codeIn = (key: string): string | undefined =>
  key.startsWith('run ') ? key.slice(4) : undefined;

/** One game. What it returns is not checked yet, and each of its faults is a ServiceError. */
export interface Session {
  opening: unknown;
  step(reply: string): Promise<unknown>;
  close(): void;
}

/** Starts a game. Those that are open at the same time share nothing. */
export type Host = (seed: number) => Promise<Session>;
