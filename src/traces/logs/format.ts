/** What a reader for one log format provides. Grouping, picked columns and reporting are shared. */
import type { Rollout, StopReason } from '../../core/rollout';
import { asPrompt, readMessages, splitFlattened, type Message } from './messages';
import type { Row, Score } from './values';

/** The user's own choice of fields, as dotted paths. It overrides the format's. */
export interface Columns {
  /** The reward is the sum of these fields, each times its weight. */
  reward?: Record<string, number>;
  group?: string;
}

/** One rollout as a reader found it: as messages with a final score, or already in the lab's terms. */
export type Draft = {
  /** The group's name in the log. Without one, rollouts with the same opening messages form a group. */
  group?: string;
  step?: number;
  label?: string;
  environment?: string;
} & (
  | {
      messages: Message[];
      score: Score;
      stop?: StopReason;
      /** The trainer's own advantage for the whole rollout. */
      advantage?: number;
      /** Drafts that name the same `rollout` are joined in `index` order. The last one's score counts. */
      part?: { rollout: string; index: number };
    }
  | { rollout: Rollout }
);

/** The file being read, and its surroundings. */
export interface Source {
  path: string;
  columns: Columns;
  /** Every record of the file, for a reader that must see them all before it can read one. */
  allRows(): Iterable<Row>;
  /** The text of the small files that lie beside ATIF trajectories, by path. */
  sidecars: Map<string, string>;
  /** Remembered over all the files opened together. */
  seen: Set<string>;
  /** Says something about how the file was read. A remark is given once, however often it is made. */
  remark(text: string): void;
  /** Tells the column picker which fields the reader chose. */
  chose(columns: Columns): void;
}

/** Reads one record. An InputError skips it and is reported; undefined skips it on purpose. */
export type Reader = (record: Row, index: number) => Draft | undefined;

export interface Format {
  name: string;
  matches(row: Row, tabular: boolean): boolean;
  /** The rollouts inside one row, when a row holds several. */
  records?(row: Row): Row[];
  /** A group's rollouts may lie in different files. */
  spansFiles?(path: string): boolean;
  open(source: Source): Reader;
}

/** A prompt and a completion, each of them messages or flattened text. */
export function exchange(prompt: unknown, completion: unknown, source: Source): Message[] {
  const replies =
    typeof completion === 'string' ? splitFlattened(completion) : readMessages(completion, 'assistant');
  if (typeof completion === 'string' && replies.length > 1)
    source.remark(
      'The turns are a guess: this log flattens them into one text, which was split at lines that name a role.',
    );
  return [...asPrompt(readMessages(prompt, 'user')), ...replies];
}

/** The step that a file such as 12.jsonl or completions_00012.parquet is named after. */
export function stepInName(path: string): number | undefined {
  const [, digits] = /(?:^|\/|completions_)(\d{1,12})\.\w+$/.exec(path) ?? [];
  return digits === undefined ? undefined : Number(digits);
}
