/** One file of a log: the pass that keeps its numbers, and the way back to its text. */
import { InputError } from '../../core/errors';
import { turnsOf, type Rollout, type Turn } from '../../core/rollout';
import { openContainer, type Container } from './containers';
import { openContent, Spool, type Content, type Keep, type LogFile } from './containers/content';
import { CHUNK, rowOf, type Batch, type Entry } from './containers/entry';
import { parseBytes } from './containers/lines';
import { fieldsOf, ownFields, type Field } from './fields';
import type { Columns, Draft, Format, Piece, Reader, Source } from './format';
import { detectFormat } from './formats';
import { areMeans, Curves } from './means';
import { openingOf } from './messages';
import { DONE } from './names';
import { outputKind, type OutputKind } from './outputs';
import { hasText } from './shapes';
import { noteLogprobs, rolloutOf, skeletonOf, withScore } from './pieces';
import { rowsOfTable } from './tables';
import { turnNumberOf } from './usual';
import { hashOf, picked, toName, toNumbers, toText, weightedScore, type Row } from './values';

const SAMPLE_ROWS = 1000;
const ENOUGH_ROWS = 100;
const SAMPLE_BATCHES = 4;
export const MAX_LISTED = 100;
/** Records that lie this close are read at one go. */
const NEAR = 2 ** 16;
const LONGEST_READ = 2 ** 23;

export interface Surroundings {
  columns: Columns;
  sidecars: Map<string, string>;
  keep: Keep;
  /** Files may still be growing. */
  follows: boolean;
}

export class FileReading {
  readonly pieces: Piece[] = [];
  /** Each with its choices. */
  readonly remarks = new Map<string, Columns[]>();
  readonly skipped: string[] = [];
  skips = 0;
  /** The picked fields that some record has. */
  readonly found = new Set<string>();
  chosen: Columns = {};
  format?: Format;
  /** Why none of it could be read. */
  refusal?: string;
  /** Its first record, and the fields of its first records. */
  first?: Row;
  fields: Field[] = [];
  /** If Inspect itself wrote it. */
  output?: OutputKind;
  /** Of a file with only means by step. */
  curves?: Curves;
  /** It is of no known format and has no replies, as a summary of a run is. */
  isBare = false;

  private content!: Content & { isPacked: boolean };
  private container!: Container;
  private source!: Source;
  private reader!: Reader;
  private records?: Format['records'];
  private readonly spool: Spool;
  private rows = 0;
  /** The last bytes read, which a file that only grew still has. */
  private tail = '';
  /** Of the last record. */
  private opening = { text: '', hash: hashOf('') };
  private before?: { said: string; reply: string };
  /** Its records may be turns, which are joined by their actions. */
  private countsTurns = false;
  /** More lines would not change what its first records made of it. */
  isSettled = false;

  /** `file` is changed in place as it grows. */
  constructor(
    readonly file: LogFile,
    readonly number: number,
    private readonly around: Surroundings,
  ) {
    this.spool = new Spool(around.keep);
  }

  private async tailNow(): Promise<string> {
    const { offset } = this.container.cursor!;
    return `${await this.content.read(0, Math.min(offset, 256))} ${await this.content.read(Math.max(0, offset - 256), offset)}`;
  }

  /** Takes a later state of the file if lines were only added to it, and says whether it did. */
  async grewTo(later: LogFile): Promise<boolean> {
    if (
      this.refusal ||
      !this.isSettled ||
      !this.container.cursor ||
      this.content.isPacked ||
      later.blob.size <= this.file.blob.size
    )
      return false;
    Object.assign(this.file, later);
    return (await this.tailNow()) === this.tail;
  }

  /** Reads what has not been read. `onBatch` gets the bytes of the file that are done. */
  async read(onBatch: (bytes: number) => Promise<void>, wantsFields: boolean): Promise<void> {
    const { path } = this.file;
    this.content ??= await openContent(this.file, this.around.keep);
    this.container ??= await openContainer(path, this.content, this.around.follows);
    const batches = this.container.batches();
    const ahead = this.format || this.curves ? [] : await this.detect(batches, wantsFields);
    const take = async ({ entries, offset }: Batch): Promise<void> => {
      for (const entry of entries) this.take(entry);
      await onBatch(this.content.consumed(offset));
    };
    for (const batch of ahead.splice(0)) await take(batch);
    for await (const batch of batches) await take(batch);
    this.spool.flush();
    if (!this.around.follows) this.before = undefined;
    if (this.content.fault && !this.around.follows)
      this.skip(`${path} ends early, as ${this.content.fault}.`);
    if (this.container.cursor && this.around.follows) this.tail = await this.tailNow();
  }

  private skip(message: string): void {
    if (this.skips++ < MAX_LISTED) this.skipped.push(message);
  }

  /** Chooses the format by the first batches, and returns them. */
  private async detect(batches: AsyncGenerator<Batch>, wantsFields: boolean): Promise<Batch[]> {
    const ahead: Batch[] = [];
    let rows: Row[] = [];
    while (rows.length === 0 || (rows.length < ENOUGH_ROWS && ahead.length < SAMPLE_BATCHES)) {
      const { value, done } = await batches.next();
      if (done || ahead.length > 16 * SAMPLE_BATCHES) break;
      ahead.push(value);
      const more = (value as Batch).entries
        .slice(0, SAMPLE_ROWS)
        .flatMap((entry) => ('row' in entry ? rowsOfTable(entry.row) : []));
      rows = rows.concat(more).slice(0, SAMPLE_ROWS);
    }
    if (rows.length === 0) {
      const [first] = ahead.flatMap(({ entries }) => entries);
      if (!first && this.around.follows && this.container.cursor)
        throw new InputError('Its first line is still being written.');
      throw new InputError(
        `It holds no records${first && 'fault' in first ? `: at ${first.where}, ${first.fault}` : ''}.`,
      );
    }
    const { tabular } = this.container;
    const { columns, sidecars } = this.around;
    if (wantsFields) this.fields = fieldsOf(rows.slice(0, 100));
    this.isSettled = rows.length === SAMPLE_ROWS || this.file.blob.size > ahead.at(-1)!.offset + CHUNK;
    this.output = outputKind(rows[0]);
    if (this.output === 'findings')
      throw new InputError('It is what inspect --json printed, and holds no rollouts.');
    if (rows[0].format === undefined && !columns.group && !columns.rollout && areMeans(rows)) {
      this.curves = new Curves(this.file.path);
      return ahead;
    }
    const format = detectFormat(rows, tabular, columns.reward !== undefined);
    const isUnknown = ['chat', 'table'].includes(format.name);
    const sample = format.records
      ? rows.filter((row) => isUnknown || format.matches(row, tabular)).flatMap(format.records)
      : rows;
    // Where the first rows list no rollouts, the others are not searched for any.
    if (!isUnknown || sample.some((record, at) => record !== rows[at])) this.records = format.records;
    if (wantsFields && sample[0] !== rows[0]) this.fields = fieldsOf(sample.slice(0, 100));
    this.isBare = isUnknown && !sample.slice(0, 100).some((row) => hasText(row) || 'role' in row);
    this.countsTurns = sample
      .slice(0, 1)
      .some((row) => turnNumberOf(row) !== undefined || DONE.some((name) => name in row));
    // Only the lab's own log says anything of itself, and other records may be large.
    if (rows[0].format !== undefined) this.first = rows[0];
    this.source = {
      path: this.file.path,
      columns,
      sidecars,
      sample,
      remark: (text, choices = []) => void this.remarks.set(text, choices),
      chose: (chosen) => void Object.assign(this.chosen, chosen),
    };
    this.reader = format.open(this.source);
    // The reader's closures hold these lists, which would keep the start of every file in memory.
    sample.length = rows.length = 0;
    this.format = format;
    return ahead;
  }

  private recordsOf(row: Row): Row[] {
    const rows = rowsOfTable(row);
    return this.records ? rows.flatMap(this.records) : rows;
  }

  private take(entry: Entry): void {
    try {
      if ('fault' in entry) throw new InputError(entry.fault);
      if (this.curves) return rowsOfTable(entry.row).forEach((one) => this.curves!.add(one));
      const row = this.rows++;
      let { start, end } = entry;
      if (start === undefined || end === undefined) {
        start = this.spool.length;
        this.spool.append(new TextEncoder().encode(toText(entry.row)));
        end = this.spool.length;
      }
      for (const [index, record] of this.recordsOf(entry.row).entries()) {
        const draft = this.draftOf(record, row);
        if (draft) this.pieces.push(this.pieceOf(draft, record, { start, end, row, record: index }));
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.skip(`${this.file.path}, ${entry.where}: skipped, as ${error.message}.`);
    }
  }

  private pieceOf(draft: Draft, record: Row, place: Pick<Piece, 'start' | 'end' | 'row' | 'record'>): Piece {
    const [format, { path }] = [this.format!, this.file];
    const rollout = this.rolloutOf(draft, record);
    const isSpoken = 'messages' in draft;
    const said = isSpoken ? openingOf(draft.messages) : (turnsOf(rollout)[0]?.observation ?? '');
    // Spreadsheets and editors add and drop white space at the ends.
    const text = draft.answer === undefined ? said.trim() : `${said.trim()}\n${draft.answer}`;
    if (text !== this.opening.text) this.opening = { text, hash: hashOf(text) };
    const piece: Piece = {
      rollout: skeletonOf(rollout, this.countsTurns || draft.part !== undefined),
      scope: format.spansFiles?.(path) ? format.name : (draft.scope ?? path),
      path,
      opening: this.opening.hash,
      group: draft.group,
      groupField: draft.groupField,
      task: draft.task,
      step: draft.step,
      part: draft.part,
      file: this.number,
      start: place.start,
      end: place.end,
      row: place.row,
      record: place.record,
    };
    if (draft.environment !== undefined) piece.environment = draft.environment;
    if (format.hasWholeGroups) piece.isWhole = true;
    if (draft.trace ?? draft.about) Object.assign(piece, { trace: draft.trace, about: draft.about });
    if (format.isLoose && this.goesOn(said, turnsOf(rollout))) piece.continues = true;
    if (format.name === 'trl')
      piece.replies = hashOf(
        turnsOf(rollout)
          .map(({ action }) => action)
          .join('\n'),
      );
    return piece;
  }

  /** Whether this prompt is the last record's, then that record's reply, and then more. */
  private goesOn(said: string, turns: readonly Turn[]): boolean {
    const { before } = this;
    this.before = turns.length === 1 ? { said, reply: turns[0].action.trim() } : undefined;
    if (!before?.reply || turns.length > 1 || said.length <= before.said.length + before.reply.length)
      return false;
    return said.startsWith(before.said) && said.includes(before.reply, before.said.length);
  }

  private valueOf(record: Row, path: string): unknown {
    const value = picked(record, path);
    if (value !== undefined) this.found.add(path);
    return value;
  }

  private draftOf(record: Row, row: number): Draft | undefined {
    const draft = this.reader(record, row);
    const { reward, group, rollout } = this.around.columns;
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
        : rolloutOf(draft, ownFields(record, this.container.tabular), this.source);
    noteLogprobs(rollout);
    return rollout;
  }

  /** Reads some of its pieces again, and gives each its rollout with the text. */
  async withText(pieces: Piece[], into: Map<Piece, Rollout>): Promise<void> {
    const sorted = pieces.toSorted((a, b) => a.start - b.start);
    const holder = this.container.cursor ? this.content : this.spool;
    for (let from = 0, to = 1; from < sorted.length; from = to++) {
      const { start } = sorted[from];
      const isNear = (next: Piece): boolean =>
        next.start === sorted[to - 1].start ||
        (next.start - sorted[to - 1].end < NEAR && next.end - start < LONGEST_READ);
      while (to < sorted.length && isNear(sorted[to])) to++;
      const bytes = await holder.read(start, sorted[to - 1].end);
      let held: { start: number; records: Row[] } | undefined;
      for (const piece of sorted.slice(from, to)) {
        try {
          if (held?.start !== piece.start)
            held = {
              start: piece.start,
              records: this.recordsOf(
                rowOf(parseBytes(bytes.subarray(piece.start - start, piece.end - start)))!,
              ),
            };
          const record = held.records[piece.record];
          const rollout = this.rolloutOf(this.draftOf(record, piece.row)!, record);
          if (turnsOf(rollout).length !== turnsOf(piece.rollout).length)
            throw new Error('It is another record.');
          into.set(piece, rollout);
        } catch (cause) {
          throw new InputError(`${this.file.path} has changed since it was read. Open it again.`, { cause });
        }
      }
    }
  }
}
