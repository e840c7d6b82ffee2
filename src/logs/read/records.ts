/** From a stretch of a file's records to their pieces. It needs only the file's plan, so any thread can do it. */
import { InputError } from '../../core/errors';
import { turnsOf, type Rollout, type Turn } from '../../core/rollout';
import type { Entry, Lines } from './containers/entry';
import { entriesIn } from './containers/lines';
import { ownFields } from './fields';
import type { Columns, Draft, Format, Piece, Reader, Source } from './format';
import { FORMATS } from './formats';
import { openingOf } from './messages';
import { MESSAGES, ROLLOUTS, withUsualNames } from './names';
import { noteLogprobs, rolloutOf, skeletonOf, withScore } from './pieces';
import type { Skim } from './skim';
import { rowsOfTable } from './tables';
import { turnNumberOf } from './usual';
import { folded, hashOf, picked, toName, toNumbers, weightedScore, type Row } from './values';

export const MAX_LISTED = 100;
/** The fields that formats skim. */
const TRANSCRIPTS = [...MESSAGES, 'completion', 'turns', 'episodes'];

/** How a file is read, as its first records decided. All of it is plain data. */
export interface Plan {
  path: string;
  columns: Columns;
  sidecars: Map<string, string>;
  /** Its place among `FORMATS`. */
  format: number;
  tabular: boolean;
  /** A row may list several rollouts. */
  hasLists: boolean;
  /** Its records may be turns, which are joined by their actions. */
  countsTurns: boolean;
  /** See `Source.learn`. A later record may add to it. */
  learnt: Record<string, unknown>;
}

/** A record's prompt, and its reply if it has only one turn. */
export interface Exchange {
  said: string;
  reply?: string;
}

/** Whether a prompt is the last record's, then that record's reply, and then more. */
export function goesOn(before: Exchange | undefined, { said, reply }: Exchange): boolean {
  if (!before?.reply || reply === undefined || said.length <= before.said.length + before.reply.length)
    return false;
  return said.startsWith(before.said) && said.includes(before.reply, before.said.length);
}

/** All that a stretch of records gave. */
export interface Haul {
  pieces: Piece[];
  rows: number;
  /** Each with its choices. */
  remarks: Map<string, Columns[]>;
  chosen: Columns;
  /** The picked fields that some record has. */
  found: Set<string>;
  /** The first `MAX_LISTED` of `skips`. */
  skipped: string[];
  skips: number;
  /** Something in it is named after the number of its row. */
  namesRows?: boolean;
  /** Of its first and its last piece, where a record may be only one turn. */
  first?: Exchange;
  last?: Exchange;
}

export function emptyHaul(): Haul {
  return { pieces: [], rows: 0, remarks: new Map(), chosen: {}, found: new Set(), skipped: [], skips: 0 };
}

export function skip(haul: Haul, message: string): void {
  if (haul.skips++ < MAX_LISTED) haul.skipped.push(message);
}

/** Gives `take` the entry's record. If there is none, or `take` refuses it, the haul says why. */
export function takeOrSkip(haul: Haul, path: string, entry: Entry, take: (row: Row) => void): void {
  try {
    if ('fault' in entry) throw new InputError(entry.fault);
    take(entry.row);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    skip(haul, `${path}, ${entry.where}: skipped, as ${error.message}.`);
  }
}

/** The format's way to skim, but for text that this file's plan does need. */
function skimFor({ format, columns, hasLists, countsTurns }: Plan): Skim | undefined {
  const { skim } = FORMATS[format];
  const picks = [...Object.keys(columns.reward ?? {}), columns.group, columns.rollout].flatMap((path) =>
    path ? folded(path.split(/[.[]/)[0]) : [],
  );
  if (!skim || picks.some((name) => TRANSCRIPTS.includes(name))) return undefined;
  // Rows that are parts of a rollout are joined by the hashes of their replies.
  const mayJoin = hasLists || countsTurns || columns.rollout !== undefined;
  return (row, fillReplies) => {
    const named = withUsualNames(row);
    skim(row, mayJoin || ROLLOUTS.some((name) => name in named) ? () => {} : fillReplies);
  };
}

export class RecordReader {
  readonly haul = emptyHaul();
  private readonly format: Format;
  private readonly source: Source;
  private readonly reader: Reader;
  /** Of the last record. */
  private opening = { text: '', hash: hashOf('') };

  /** Only a file's first reader needs the `sample`, from which it fills in the plan. */
  constructor(
    private readonly plan: Plan,
    sample: Row[] = [],
  ) {
    const { path, columns, sidecars, learnt } = plan;
    this.source = {
      path,
      columns,
      sidecars,
      learn: (name, find) => (learnt[name] = name in learnt ? learnt[name] : find(sample)) as never,
      remark: (text, choices = []) => void this.haul.remarks.set(text, choices),
      chose: (chosen) => void Object.assign(this.haul.chosen, chosen),
    };
    this.format = FORMATS[plan.format];
    this.reader = this.format.open(this.source);
  }

  takeLines(lines: Lines, firstRow: number): Haul {
    return this.take(entriesIn(lines, skimFor(this.plan)), firstRow);
  }

  /** Each entry must have its `start` and `end`. */
  take(entries: Iterable<Entry>, firstRow: number): Haul {
    const { haul } = this;
    for (const entry of entries)
      takeOrSkip(haul, this.plan.path, entry, (given) => {
        const [start, end, row] = [entry.start!, entry.end!, firstRow + haul.rows++];
        for (const [index, record] of this.recordsOf(given).entries()) {
          const draft = this.draftOf(record, row);
          if (draft) haul.pieces.push(this.pieceOf(draft, record, { start, end, row, record: index }));
        }
      });
    return haul;
  }

  recordsOf(row: Row): Row[] {
    const rows = rowsOfTable(row);
    return this.plan.hasLists ? rows.flatMap(this.format.records!) : rows;
  }

  /** Of a record that was taken before. */
  withText(record: Row, row: number): Rollout {
    return this.rolloutOf(this.draftOf(record, row)!, record);
  }

  private pieceOf(draft: Draft, record: Row, place: Pick<Piece, 'start' | 'end' | 'row' | 'record'>): Piece {
    const [{ format }, { path, countsTurns }] = [this, this.plan];
    const rollout = this.rolloutOf(draft, record);
    const isSpoken = 'messages' in draft;
    const said = isSpoken ? openingOf(draft.messages) : (turnsOf(rollout)[0]?.observation ?? '');
    // Spreadsheets and editors add and drop white space at the ends.
    const text = draft.answer === undefined ? said.trim() : `${said.trim()}\n${draft.answer}`;
    if (text !== this.opening.text) this.opening = { text, hash: hashOf(text) };
    const piece: Piece = {
      rollout: skeletonOf(rollout, countsTurns || draft.part !== undefined),
      scope: format.spansFiles?.(path) ? format.name : (draft.scope ?? path),
      path,
      opening: this.opening.hash,
      group: draft.group,
      groupField: draft.groupField,
      task: draft.task,
      step: draft.step,
      part: draft.part,
      file: -1,
      start: place.start,
      end: place.end,
      row: place.row,
      record: place.record,
    };
    if (draft.environment !== undefined) piece.environment = draft.environment;
    if (format.hasWholeGroups) piece.isWhole = true;
    if (draft.trace ?? draft.about) Object.assign(piece, { trace: draft.trace, about: draft.about });
    if (format.isLoose) this.follow(piece, said, turnsOf(rollout));
    if (format.name === 'trl')
      piece.replies = hashOf(
        turnsOf(rollout)
          .map(({ action }) => action)
          .join('\n'),
      );
    return piece;
  }

  private follow(piece: Piece, said: string, turns: readonly Turn[]): void {
    const own = { said, reply: turns.length === 1 ? turns[0].action.trim() : undefined };
    if (goesOn(this.haul.last, own)) piece.continues = true;
    this.haul.first ??= own;
    this.haul.last = own;
  }

  private valueOf(record: Row, path: string): unknown {
    const value = picked(record, path);
    if (value !== undefined) this.haul.found.add(path);
    return value;
  }

  private draftOf(record: Row, row: number): Draft | undefined {
    const draft = this.reader(record, () => {
      this.haul.namesRows = true;
      return row;
    });
    const { reward, group, rollout } = this.plan.columns;
    if (!draft) return undefined;
    if (group) {
      draft.group = draft.task = group === 'none' ? undefined : toName(this.valueOf(record, group));
      draft.groupField = undefined;
    }
    if (rollout) {
      const id = rollout === 'none' ? undefined : toName(this.valueOf(record, rollout));
      draft.part =
        id === undefined ? undefined : { rollout: id, index: turnNumberOf(record), field: rollout };
    }
    if (!reward) return draft;
    const terms = Object.entries(reward).map(([path, weight]): [string, unknown, number] => [
      path,
      this.valueOf(record, path),
      weight,
    ]);
    const score = weightedScore(terms);
    if ('rollout' in draft) return { ...draft, rollout: withScore(draft.rollout, score) };
    return {
      ...draft,
      score,
      byTurn: terms.length === 1 ? toNumbers(terms[0][1])?.map((one) => one * terms[0][2]) : undefined,
    };
  }

  private rolloutOf(draft: Draft, record: Row): Rollout {
    const rollout =
      'rollout' in draft
        ? draft.rollout
        : rolloutOf(draft, ownFields(record, this.plan.tabular), this.source);
    noteLogprobs(rollout);
    return rollout;
  }
}
