/** What a reader for one log format provides. Grouping, picked columns and reporting are shared. */
import type { Fields, Rollout, StopReason } from '../../core/rollout';
import { splitFlattened, splitMarked } from './flattened';
import { decoded } from './json';
import { asPrompt, readMessages, type Message } from './messages';
import type { Skim } from './skim';
import { at, isRow, type Row, type Score } from './values';

/** The user's own choices, with fields as dotted paths. They override the format's. */
export interface Columns {
  /** The reward is the sum of these fields, each times its weight. */
  reward?: Record<string, number>;
  /** "none" groups by the prompt. */
  group?: string;
  /** Whether a group's rollouts may lie in several files. */
  files?: 'together' | 'apart';
  /** Of a log that has both training and evaluation. */
  split?: 'train' | 'eval' | 'all';
  /** Steps that are logged twice are no restart, so their rollouts are pooled. */
  oneAttempt?: boolean;
  /** Rows that agree in this field are the turns of one rollout. "none" joins no rows. */
  rollout?: string;
  /** Whether joined rows each earn their own reward, or the last one holds the rollout's. */
  rowRewards?: 'sum' | 'last';
  /** A completion is one turn, whatever role names it holds. */
  oneTurn?: boolean;
  /** A rollout that ended in an error keeps the reward that was logged for it. */
  keepErrors?: boolean;
}

/** A record that is only some of a rollout. */
export interface Part {
  rollout: string;
  /** Parts are joined in this order, or else as they came. */
  index?: number;
  /** The field that `rollout` came from, if the format does not vouch for what it means. Blank if it was worked out. */
  field?: string;
}

interface Placed {
  /** The group's name in the log. Without one, rollouts with the same opening messages and `answer` form a group. */
  group?: string;
  answer?: string;
  /** A name of the task that holds at other steps too. */
  task?: string;
  step?: number;
  environment?: string;
  part?: Part;
  /** The field of a usual name that `group` was taken from. */
  groupField?: string;
  /** In place of its file: what it shares with all the records that may be of its group. */
  scope?: string;
  /** A trace's id, and for a record that only adds to a trace, that trace's. */
  trace?: string;
  about?: string;
}

export interface Spoken extends Placed {
  messages: Message[];
  score: Score;
  /** The score again, as a list. It is laid on the turns if there are as many. */
  byTurn?: number[];
  /** What went wrong outside the agent. It makes the rollout unscored. */
  error?: string;
  stop?: StopReason;
  /** Only if the log says so. A reward does not. */
  solved?: boolean;
  label?: string;
  /** For the whole rollout: the trainer's own advantage, and the tokens generated. */
  advantage?: number;
  tokens?: number;
  /** Beyond those of the record itself. */
  fields?: Fields;
  textless?: boolean;
}

/** What is learnt about a record only from others. */
export interface Amendment {
  stop?: StopReason;
  advantage?: number;
  fields?: Fields;
}

/** One rollout as a reader found it: as messages with a final score, or already in the lab's terms. */
export type Draft = Spoken | (Placed & { rollout: Rollout });

/** What is kept of one record. Its rollout has numbers only, and its text is read again from its place. */
export interface Piece extends Omit<Placed, 'answer'> {
  rollout: Rollout;
  /** Rollouts share a group only within one scope, which is normally their file. */
  scope: string;
  /** Hashes: of the opening messages and the answer, and for `settle`, of the replies. */
  opening: number;
  replies?: number;
  /** Set by `settle`, in place of the record's own. */
  score?: Score;
  amendment?: Amendment;
  isEval?: boolean;
  /** How many earlier attempts logged its step. */
  again?: number;
  /** Its prompt holds the prompt and the reply of the record before. */
  continues?: boolean;
  /** Its group lies whole in its file. */
  isWhole?: boolean;
  path: string;
  file: number;
  start: number;
  end: number;
  /** Which row of its file it came from, and which record of that row it is. */
  row: number;
  record: number;
}

/** The log as a whole, as a reader may address it. */
export interface Notes {
  columns: Columns;
  /** Says something about how the log was read, once however often it is made. `choices` would read it another way. */
  remark(text: string, choices?: Columns[]): void;
  /** Tells the user which fields the reader chose. */
  chose(columns: Columns): void;
}

/** The file being read, and its surroundings. */
export interface Source extends Notes {
  path: string;
  /**
   * What `find` makes of the file's first records, as plain data. It runs once for each name. A reader keeps nothing
   * else between records, so it can be opened again anywhere in the file, and on any thread.
   */
  learn<Learnt>(name: string, find: (sample: Row[]) => Learnt): Learnt;
  /** The text of the small files that lie beside ATIF trajectories, by path. */
  sidecars: Map<string, string>;
}

/**
 * Reads one record, and may be asked for it again. An InputError skips it and is reported; undefined skips it on purpose.
 * `row` gives the number of its row in the file.
 */
export type Reader = (record: Row, row: () => number) => Draft | undefined;

export interface Format {
  name: string;
  matches(row: Row, tabular: boolean): boolean;
  /** The rollouts inside one row, when a row holds several. */
  records?(row: Row): Row[];
  /** A group's rollouts may lie in different files. */
  spansFiles?(path: string): boolean;
  /** A file holds whole groups, whose names mean nothing in another. */
  hasWholeGroups?: boolean;
  /** A record may be only one turn without saying so. */
  isLoose?: boolean;
  /** Without it, all of a line's text is built, although only its numbers are kept. */
  skim?: Skim;
  open(source: Source): Reader;
  /** For groups and rewards that only show over many records. It gets all of the format's pieces, and returns those that count. */
  settle?(pieces: Piece[], notes: Notes): Piece[];
}

/** A table holds a list of messages as text, and a reply may be an API's whole response. */
function listed(value: unknown): unknown {
  const list =
    typeof value === 'string' && /^\s*\[\s*\{\s*["'](role|content)["']/.test(value) ? decoded(value) : value;
  if (isRow(list) && Array.isArray(list.choices))
    return list.choices.slice(0, 1).map((choice) => at(choice, 'message'));
  return isRow(list) && 'role' in list ? [list] : list;
}

function repliesIn(text: string, source: Source): Message[] {
  if (source.columns.oneTurn) return [{ role: 'assistant', text }];
  const marked = splitMarked(text, 'assistant');
  if (marked.length !== 1) return marked;
  const replies = splitFlattened(marked[0].text);
  if (replies.length > 1)
    source.remark(
      'The turns are a guess: this log flattens them into one text, which was split at lines that name a role.',
      [{ oneTurn: true }],
    );
  return replies;
}

/** A prompt and a completion, each of them messages or flattened text. */
export function exchange(prompt: unknown, completion: unknown, source: Source): Message[] {
  const [asked, answered] = [listed(prompt), listed(completion)];
  return [
    ...asPrompt(typeof asked === 'string' ? splitMarked(asked, 'user') : readMessages(asked, 'user')),
    ...(typeof answered === 'string' ? repliesIn(answered, source) : readMessages(answered, 'assistant')),
  ];
}

/** The step that a file such as 12.jsonl, completions_00012.parquet or step_12/train/all/traces.jsonl is named after. */
export function stepInName(path: string): number | undefined {
  const near = path.split('/').slice(-4).join('/');
  const digits = [...near.matchAll(/(?:^|[/_-])(?:step|iter|iteration)[_-]?(\d{1,12})(?=[/_.-])/gi)].at(
    -1,
  )?.[1];
  const step = /(?:^|\/|completions_)(\d{1,12})\.\w+(?:\.(?:gz|zstd?))?$/.exec(path)?.[1];
  // A file that is named by a number alone, in a step's own folder, is one of its shards.
  const found =
    digits !== undefined && (step === undefined || /step[_-]?\d+\/[^/]+$/i.test(near)) ? digits : step;
  return found === undefined ? undefined : Number(found);
}
