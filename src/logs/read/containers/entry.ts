import { isRow, type Row } from '../values';

/** A record and its place in the file, such as "line 3"; or why that place holds none. */
export type Entry = ({ row: Row } | { fault: string }) & {
  where: string;
  /** A line's bytes, from which it can be read again. */
  start?: number;
  end?: number;
};

/** Some records, and how far into the content they reach. */
export interface Batch {
  entries: Entry[];
  offset: number;
}

/** A line, a JSON document or a row group must fit in one string. */
export const MAX_AT_ONCE = 500 * 2 ** 20;

export const CHUNK = 2 ** 20;

export function rowOf(value: unknown): Row | undefined {
  const isDialogue = Array.isArray(value) && isRow(value[0]) && ('role' in value[0] || 'from' in value[0]);
  return isDialogue ? { messages: value } : isRow(value) ? value : undefined;
}

export function entryOf(where: string, value: unknown): Entry {
  const row = rowOf(value);
  return row ? { where, row } : { where, fault: 'it is not a JSON object' };
}
