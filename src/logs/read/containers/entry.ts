import { isMessage } from '../messages';
import { MESSAGES, PROMPTS, REWARDS, ROLLOUTS } from '../names';
import { has, isRow, type Row } from '../values';

/** A record and its place in the file, such as "line 3"; or why that place holds none. */
export type Entry = ({ row: Row } | { fault: string }) & {
  where: string;
  /** A line's bytes, from which it can be read again. */
  start?: number;
  end?: number;
};

/** A stretch of a JSONL file that is not parsed yet. */
export interface Lines {
  bytes: Uint8Array;
  /** Where each line ends in `bytes`. The file's last line may end with them, unfinished. */
  ends: number[];
  /** Of the first line, in the file. */
  offset: number;
  line: number;
}

/** Some records, and how far into the content they reach. */
export interface Batch {
  entries: Iterable<Entry>;
  offset: number;
  /** If the entries are parsed only as they are asked for, what they are parsed from. */
  lines?: Lines;
}

/** A line, a JSON document or a row group must fit in one string. */
export const MAX_AT_ONCE = 500 * 2 ** 20;

export const CHUNK = 2 ** 20;

/** A record may have a `role` or a `type` too. */
const isRecord = (row: Row): boolean =>
  [ROLLOUTS, REWARDS, MESSAGES, PROMPTS, ['answer', 'answers']].flat().some((name) => name in row);

/** One of OpenHands' events. */
export const isEvent = (value: unknown): boolean =>
  isRow(value) &&
  has(value, 'id', 'source') &&
  ['action', 'observation', 'kind'].some((name) => typeof value[name] === 'string');

/** A list of messages or of events is one record. */
export function rowOf(value: unknown): Row | undefined {
  if (!Array.isArray(value)) return isRow(value) ? value : undefined;
  if (isEvent(value[0])) return { history: value };
  return isMessage(value[0]) && !isRecord(value[0]) ? { messages: value } : undefined;
}

export function entryOf(where: string, value: unknown): Entry {
  const row = rowOf(value);
  return row ? { where, row } : { where, fault: 'it is not a JSON object' };
}
