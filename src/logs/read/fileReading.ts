/** One file of a log: the pass that keeps its numbers, and the way back to its text. */
import { InputError } from '../../core/errors';
import { turnsOf, type Rollout } from '../../core/rollout';
import { openContainer } from './containers';
import {
  openContent,
  plainContent,
  Spool,
  type Content,
  type Keep,
  type LogFile,
} from './containers/content';
import { CHUNK, rowOf, type Batch, type Entry, type Lines } from './containers/entry';
import { jsonLines, type Cursor } from './containers/lines';
import type { Columns, Format, Piece } from './format';
import { FORMATS } from './formats';
import { parseBytes } from './json';
import { Curves } from './means';
import { fillOutline, openingOf, type Outline } from './outline';
import { emptyHaul, goesOn, MAX_LISTED, RecordReader, skip, takeOrSkip, type Haul } from './records';
import { rowsOfTable } from './tables';
import type { ReadLines, Team, WholeFile } from './team';
import { toText, type Row } from './values';

/** Records that lie this close are read at one go. */
const NEAR = 2 ** 16;
const LONGEST_READ = 2 ** 23;

export interface Surroundings {
  columns: Columns;
  keep: Keep;
  /** Files may still be growing. */
  follows: boolean;
}

/** Lines that went to a helper, and what was known of their file by then. */
interface Sent {
  lines: Lines;
  length: number;
  learnt: string;
  firstRow: number;
  read?: ReadLines;
}

/** How many rows some lines hold, unless one of them is bad. A blank line may have a CR. */
function rowsIn({ ends }: Lines): number {
  return ends.filter((end, index) => end - (ends[index - 1] ?? -1) > 2).length;
}

export class FileReading {
  readonly haul = emptyHaul();
  readonly outline: Outline = { fields: [], isBare: false, isSettled: false };
  /** Why none of it could be read. */
  refusal?: string;
  /** Of a file with only means by step. */
  curves?: Curves;
  /** See `Source`. */
  sidecars = new Map<string, string>();

  private content: Content;
  private cursor?: Cursor;
  private readonly spool: Spool;
  /** What its pieces point into. */
  private holder: Content | Spool;
  /** The last bytes read, which a file that only grew still has. */
  private tail = '';

  /** `file` is changed in place as it grows. */
  constructor(
    readonly file: LogFile,
    readonly number: number,
    private readonly around: Surroundings,
  ) {
    this.content = plainContent(file);
    this.holder = this.spool = new Spool(around.keep);
  }

  get format(): Format | undefined {
    return this.outline.plan && FORMATS[this.outline.plan.format];
  }

  private get isReadInPlace(): boolean {
    return this.holder === this.content && !this.content.isPacked;
  }

  private async tailNow(): Promise<string> {
    const { offset } = this.cursor!;
    return `${await this.content.read(0, Math.min(offset, 256))} ${await this.content.read(Math.max(0, offset - 256), offset)}`;
  }

  /** Takes a later state of the file if lines were only added to it, and says whether it did. */
  async grewTo(later: LogFile): Promise<boolean> {
    const mayGrow = !this.refusal && this.outline.isSettled && this.isReadInPlace;
    if (!mayGrow || later.blob.size <= this.file.blob.size) return false;
    Object.assign(this.file, later);
    return (await this.tailNow()) === this.tail;
  }

  /** Reads what has not been read. `onBatch` gets the bytes of the file that are done. */
  async read(team: Team, onBatch: (bytes: number) => unknown, wantsFields: boolean): Promise<void> {
    const { follows } = this.around;
    const batches = this.cursor
      ? jsonLines(this.content, this.cursor, follows)
      : await this.open(onBatch, wantsFields);
    for await (const offset of this.takeAll(batches, team)) await onBatch(this.content.consumed(offset));
    this.spool.flush();
    if (!follows) this.haul.last = undefined;
    if (this.content.fault && !follows)
      skip(this.haul, `${this.file.path} ends early, as ${this.content.fault}.`);
    if (this.cursor && follows) this.tail = await this.tailNow();
  }

  /** Chooses the format, takes the batches that it needed for that, and gives the rest. Their text is then garbage. */
  private async open(
    onBatch: (bytes: number) => unknown,
    wantsFields: boolean,
  ): Promise<AsyncGenerator<Batch>> {
    const { columns, keep, follows } = this.around;
    this.content = await openContent(this.file, keep);
    const container = await openContainer(this.file.path, this.content, follows);
    this.cursor = container.cursor;
    if (this.cursor) this.holder = this.content;
    const batches = container.batches();
    const opening = await openingOf(batches, follows && this.cursor !== undefined);
    const { ahead } = opening;
    const { path, blob } = this.file;
    const given = { path, columns, sidecars: this.sidecars, tabular: container.tabular };
    this.outline.isSettled = opening.isFull || blob.size > ahead.at(-1)!.offset + CHUNK;
    const sample = fillOutline(this.outline, opening.rows, given, wantsFields);
    if (this.outline.plan) this.add(new RecordReader(this.outline.plan, sample).haul);
    else this.curves = new Curves(this.file.path);
    for (const { entries, offset } of ahead) {
      this.take(entries);
      await onBatch(this.content.consumed(offset));
    }
    return batches;
  }

  /**
   * Helpers parse lines ahead of their turn, by what is known of the file so far. Where that has changed by their
   * turn, they are parsed again here. It gives the offset that is reached.
   */
  private async *takeAll(batches: AsyncGenerator<Batch>, team: Team): AsyncGenerator<number> {
    const { plan } = this.outline;
    let rowsAhead = 0;
    const send = async ({ lines }: Batch): Promise<Sent | undefined> => {
      if (!plan || !lines) return undefined;
      const [learnt, firstRow] = [JSON.stringify(plan.learnt), this.haul.rows + rowsAhead];
      const { length } = lines.bytes;
      rowsAhead += rowsIn(lines);
      return { learnt, firstRow, lines, length, read: await team.readLines({ plan, lines, firstRow }) };
    };
    // A table's rows are no work for a helper, and may be large, so none of them waits.
    const helped = team.ahead(batches, send, ({ lines }) => lines?.bytes.length ?? Infinity);
    const takeLines = (lines: Lines): void =>
      this.add(new RecordReader(plan!).takeLines(lines, this.haul.rows));
    for await (const [{ entries, offset, lines: unparsed }, sent] of helped) {
      if (!plan || !unparsed) this.take(entries);
      else if (!sent) takeLines(unparsed);
      else {
        const { learnt, firstRow, lines, length, read } = sent;
        rowsAhead -= rowsIn(lines);
        const shift = this.haul.rows - firstRow;
        if (read && learnt === JSON.stringify(plan.learnt) && (shift === 0 || !read.haul.namesRows)) {
          plan.learnt = read.learnt;
          for (const piece of read.haul.pieces) piece.row += shift;
          this.add(read.haul);
        } else {
          // The bytes went to the helper.
          takeLines({ ...lines, bytes: await this.content.read(lines.offset, lines.offset + length) });
        }
      }
      yield offset;
    }
  }

  private take(entries: Iterable<Entry>): void {
    const { haul, curves } = this;
    if (!curves) return this.add(new RecordReader(this.outline.plan!).take(this.placed(entries), haul.rows));
    const addRow = (row: Row): void => rowsOfTable(row).forEach((one) => curves.add(one));
    for (const entry of entries) takeOrSkip(haul, this.file.path, entry, addRow);
  }

  /** A record that is no line of the file gets a place in the spool. */
  private *placed(entries: Iterable<Entry>): Generator<Entry> {
    for (const entry of entries) {
      if ('row' in entry && entry.start === undefined) {
        entry.start = this.spool.length;
        this.spool.append(new TextEncoder().encode(toText(entry.row)));
        entry.end = this.spool.length;
      }
      yield entry;
    }
  }

  /** Adds the records that come next in the file. */
  private add(next: Haul): void {
    const { haul } = this;
    if (next.first && goesOn(haul.last, next.first)) next.pieces[0].continues = true;
    haul.last = next.last ?? haul.last;
    for (const piece of next.pieces) {
      piece.file = this.number;
      haul.pieces.push(piece);
    }
    haul.rows += next.rows;
    for (const [text, choices] of next.remarks) haul.remarks.set(text, choices);
    Object.assign(haul.chosen, next.chosen);
    for (const path of next.found) haul.found.add(path);
    haul.skipped.push(...next.skipped.slice(0, MAX_LISTED - haul.skipped.length));
    haul.skips += next.skips;
  }

  /** What another thread needs to `adopt` it. */
  async whole(): Promise<WholeFile> {
    const { outline, haul, cursor, tail, holder } = this;
    return {
      outline,
      haul,
      cursor,
      tail,
      text: this.isReadInPlace ? undefined : await holder.read(0, Infinity),
    };
  }

  /** In place of `read`. */
  adopt({ outline, haul, cursor, tail, text }: WholeFile): void {
    Object.assign(this.outline, outline);
    [this.cursor, this.tail] = [cursor, tail];
    this.add(haul);
    if (text) this.spool.append(text);
    else this.holder = this.content;
    this.spool.flush();
  }

  /** Reads some of its pieces again, and gives each its rollout with the text. */
  async withText(pieces: Piece[], into: Map<Piece, Rollout>): Promise<void> {
    const sorted = pieces.toSorted((a, b) => a.start - b.start);
    const reader = new RecordReader(this.outline.plan!);
    for (let from = 0, to = 1; from < sorted.length; from = to++) {
      const { start } = sorted[from];
      const isNear = (next: Piece): boolean =>
        next.start === sorted[to - 1].start ||
        (next.start - sorted[to - 1].end < NEAR && next.end - start < LONGEST_READ);
      while (to < sorted.length && isNear(sorted[to])) to++;
      const bytes = await this.holder.read(start, sorted[to - 1].end);
      let held: { start: number; records: Row[] } | undefined;
      for (const piece of sorted.slice(from, to)) {
        try {
          if (held?.start !== piece.start)
            held = {
              start: piece.start,
              records: reader.recordsOf(
                rowOf(parseBytes(bytes.subarray(piece.start - start, piece.end - start)))!,
              ),
            };
          const rollout = reader.withText(held.records[piece.record], piece.row);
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
