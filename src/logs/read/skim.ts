/**
 * Parses a line without building the long texts that its numbers do not depend on. A wasm scanner measures those
 * and leaves a numbered mark for each, `JSON.parse` reads what is left, and the format says which it can do without.
 */
import * as z from 'zod';
import { decodeText } from '../../core/text';
import binary from './abridge.data.json';
import { parseBytes, parseLine } from './json';
import { isRow, type Row } from './values';

/** Takes out of a record what its numbers do not depend on. Its long strings are still marks, and must not be read. */
export type Skim = (row: Row, fillReplies: FillReplies) => void;

/**
 * For all the replies of one episode, each of them under `key` in its holder. Their numbers are their lengths, which
 * of them are the same, and whether the last ends in a loop. So filler of its length can stand in for any but the
 * last, if no other is as long and none has markup that a reader would take out.
 */
export type FillReplies = (holders: Row[], key: string) => void;

/** In UTF-16 units. A shorter string stays in its line. */
const LONGEST_INLINE = 120;
/** In bytes. A longer line is parsed whole. */
const LONGEST_LINE = 2 ** 22;
/** The scanner's memory has a table of the long strings, then the line, and then what is made of it. */
const [LINE, OUT] = [2 ** 20, 2 ** 20 + LONGEST_LINE + 16];
const PAGES = Math.ceil((OUT + LONGEST_LINE) / 2 ** 16);
const [START, END, LENGTH, IS_PLAIN] = [0, 1, 2, 3];
const [MARK, OPENING, COMMA, CLOSING] = [0x7f, 0x5b, 0x2c, 0x5d];
const FILLER = new TextDecoder().decode(new Uint8Array(2 ** 16).fill(0x2e));

const isMark = (value: unknown): value is string => typeof value === 'string' && value.charCodeAt(0) === MARK;

type Place = [holder: Row, key: string | number];

function findMarks(holder: Row, key: Place[1], places: Place[]): void {
  const value = holder[key];
  if (isMark(value)) places.push([holder, key]);
  else if (isRow(value)) for (const name in value) findMarks(value, name, places);
  else if (Array.isArray(value))
    for (let index = 0; index < value.length; index++) findMarks(value as unknown as Row, index, places);
}

class Skimmer {
  private readonly memory = new WebAssembly.Memory({ initial: PAGES });
  private readonly bytes = new Uint8Array(this.memory.buffer);
  private readonly table = new Int32Array(this.memory.buffer);
  private readonly abridge = new WebAssembly.Instance(
    new WebAssembly.Module(z.util.base64ToUint8Array(binary)),
    { env: { memory: this.memory } },
  ).exports.abridge as (...addresses: number[]) => number;

  private about(mark: string, column: number): number {
    let number = 0;
    for (let digit = 1; digit <= 4; digit++) number = 16 * number + mark.charCodeAt(digit) - 0x40;
    return this.table[4 * number + column];
  }

  private readonly fillReplies: FillReplies = (holders, key) => {
    const replies = holders.map((holder) => holder[key]);
    if (replies.some((reply) => (isMark(reply) ? !this.about(reply, IS_PLAIN) : typeof reply !== 'string')))
      return;
    const lengths = replies.map((reply) => (isMark(reply) ? this.about(reply, LENGTH) : 0));
    lengths.slice(0, -1).forEach((length, at) => {
      if (length > 0 && length <= FILLER.length && lengths.indexOf(length) === lengths.lastIndexOf(length))
        holders[at][key] = FILLER.slice(0, length);
    });
  };

  /** Puts its text in the place of each mark that is left, and returns how many bytes that took. */
  private fillIn(row: Row): number {
    const places: Place[] = [];
    for (const name in row) findMarks(row, name, places);
    if (places.length === 0) return 0;
    // As one list, since a call to decode costs as much as a few hundred bytes.
    let end = OUT;
    for (const [holder, key] of places) {
      const [from, to] = [this.about(holder[key] as string, START), this.about(holder[key] as string, END)];
      this.bytes[end] = end === OUT ? OPENING : COMMA;
      this.bytes.copyWithin(end + 1, from, to);
      end += 1 + to - from;
    }
    this.bytes[end] = CLOSING;
    const texts = parseBytes(this.bytes.subarray(OUT, end + 1)) as string[];
    places.forEach(([holder, key], at) => (holder[key] = texts[at]));
    return end - OUT;
  }

  skim(line: Uint8Array, skim: Skim): Skimmed | undefined {
    this.bytes.set(line, LINE);
    this.bytes[LINE + line.length] = 0;
    const end = this.abridge(LINE, LINE + line.length, OUT, 0, LONGEST_INLINE);
    if (end < 0) return undefined;
    let row: unknown;
    try {
      row = parseLine(decodeText(this.bytes.subarray(OUT, end)));
    } catch {
      return undefined;
    }
    if (!isRow(row)) return undefined;
    skim(row, this.fillReplies);
    return { row, built: end - OUT + this.fillIn(row) };
  }
}

export interface Skimmed {
  row: Row;
  /** How many of the line's bytes became text. */
  built: number;
}

let skimmer: Skimmer | undefined;

/** Undefined for a line that is too long, faulty or no object. Parsing it whole then gives its record or its error. */
export function skimLine(line: Uint8Array, skim: Skim): Skimmed | undefined {
  return line.length > LONGEST_LINE ? undefined : (skimmer ??= new Skimmer()).skim(line, skim);
}
