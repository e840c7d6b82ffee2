import { InputError } from '../../../core/errors';
import { clamp, maximum } from '../../../core/math';
import { parseBytes } from '../json';
import { skimLine, type Skim } from '../skim';
import type { Content } from './content';
import { CHUNK, MAX_AT_ONCE, rowOf, type Batch, type Entry, type Lines } from './entry';

const SKIM_TRIAL = 2 ** 16;

/** How far a JSONL file has been read. Reading goes on from here when it grows. */
export interface Cursor {
  offset: number;
  line: number;
  /** The byte that ends its lines. */
  lineEnd: number;
}

function entryIn(
  bytes: Uint8Array,
  offset: number,
  line: number,
  isLast: boolean,
  parse = parseBytes,
): Entry | undefined {
  const where = `line ${line}`;
  try {
    const value = parse(bytes);
    if (value === undefined) return undefined;
    const row = rowOf(value);
    return row
      ? { where, row, start: offset, end: offset + bytes.length }
      : { where, fault: 'it is not a JSON object' };
  } catch (error) {
    // A line can be cut off in the middle of a character.
    if (isLast && ![93, 125].includes(bytes[bytes.length - 1])) return { where, fault: 'it is cut off' };
    if (error instanceof InputError) throw new InputError(`Line ${line}: ${error.message}`);
    return { where, fault: isLast ? 'it is cut off' : 'it is not valid JSON' };
  }
}

/** Skimming costs a pass more, so it is given up once most of the bytes had to be built after all. */
function skimming(skim: Skim): typeof parseBytes {
  let [seen, built] = [0, 0];
  return (bytes) => {
    const skimmed = seen < SKIM_TRIAL || built < 0.7 * seen ? skimLine(bytes, skim) : undefined;
    seen += bytes.length;
    built += skimmed?.built ?? bytes.length;
    return skimmed?.row ?? parseBytes(bytes);
  };
}

/** One at a time, so that a line's text is garbage before the next is built. */
export function* entriesIn({ bytes, ends, offset, line }: Lines, skim?: Skim): Generator<Entry> {
  const parse = skim && skimming(skim);
  let start = 0;
  for (const [index, end] of ends.entries()) {
    const isLast = end === bytes.length;
    const entry = entryIn(bytes.subarray(start, end), offset + start, line + index, isLast, parse);
    if (entry) yield entry;
    start = end + 1;
  }
}

function endsIn(bytes: Uint8Array, lineEnd: number): number[] {
  // Node's Buffer searches several times as fast.
  const searched: Uint8Array = globalThis.Buffer?.from(bytes.buffer, bytes.byteOffset, bytes.length) ?? bytes;
  const ends: number[] = [];
  for (let end = -1; (end = searched.indexOf(lineEnd, end + 1)) >= 0;) ends.push(end);
  return ends;
}

/** With `waits`, a last line that is not whole yet is left for the next time. */
export async function* jsonLines(content: Content, cursor: Cursor, waits: boolean): AsyncGenerator<Batch> {
  const readAhead = (length: number): Promise<Uint8Array> => {
    const reading = content.read(cursor.offset, cursor.offset + length);
    // Nobody waits for it if the caller stops early.
    reading.catch(() => {});
    return reading;
  };
  for (let length = CHUNK, next = readAhead(length); ;) {
    const bytes = await next;
    const isEnd = bytes.length < length;
    const ends = endsIn(bytes, cursor.lineEnd);
    const lines = { bytes, ends, offset: cursor.offset, line: cursor.line };
    const whole = (ends.at(-1) ?? -1) + 1;
    cursor.offset += whole;
    cursor.line += ends.length;
    if (isEnd) {
      const rest = bytes.subarray(whole);
      const isTaken = !waits || 'row' in (entryIn(rest, cursor.offset, cursor.line, true) ?? {});
      if (isTaken) {
        ends.push(bytes.length);
        cursor.offset += rest.length;
      }
    } else {
      if (whole === 0 && length >= MAX_AT_ONCE)
        throw new InputError(`Line ${cursor.line} is longer than 500 MB.`);
      // Room for a few lines like these, so that one long line does not enlarge every later batch.
      const longest = maximum(ends.map((end, index) => end - (ends[index - 1] ?? 0)));
      length = whole === 0 ? Math.min(4 * length, MAX_AT_ONCE) : clamp(4 * longest, CHUNK, length);
      next = readAhead(length);
    }
    yield { entries: entriesIn(lines), offset: cursor.offset, lines };
    if (isEnd) return;
  }
}
