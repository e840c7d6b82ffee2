import { InputError } from '../../../core/errors';
import { decodeText } from '../../../core/text';
import { parseLine } from '../json';
import type { Content } from './content';
import { CHUNK, MAX_AT_ONCE, rowOf, type Batch, type Entry } from './entry';

/** How far a JSONL file has been read. Reading goes on from here when it grows. */
export interface Cursor {
  offset: number;
  line: number;
}

/** Trimming also drops the byte order marks that joining files leaves in the middle. */
export function parseBytes(bytes: Uint8Array): unknown {
  const text = decodeText(bytes).trim();
  return text === '' ? undefined : parseLine(text);
}

function entryIn(bytes: Uint8Array, { offset, line }: Cursor, isLast: boolean): Entry | undefined {
  const where = `line ${line}`;
  try {
    const value = parseBytes(bytes);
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

/** With `waits`, a last line that is not whole yet is left for the next time. */
export async function* jsonLines(
  content: Content,
  cursor: Cursor,
  lineEnd: number,
  waits: boolean,
): AsyncGenerator<Batch> {
  const readAhead = (length: number): Promise<Uint8Array> => {
    const reading = content.read(cursor.offset, cursor.offset + length);
    // Nobody waits for it if the caller stops early.
    reading.catch(() => {});
    return reading;
  };
  for (let length = CHUNK, next = readAhead(length); ;) {
    const chunk = await next;
    const isEnd = chunk.length < length;
    const whole = chunk.lastIndexOf(lineEnd) + 1;
    const from = { ...cursor };
    if (!isEnd) {
      if (whole === 0 && length >= MAX_AT_ONCE)
        throw new InputError(`Line ${cursor.line} is longer than 500 MB.`);
      if (whole === 0) length = Math.min(4 * length, MAX_AT_ONCE);
      cursor.offset += whole;
      next = readAhead(length);
    }
    const entries: Entry[] = [];
    for (let start = 0; start < whole; from.line++) {
      const end = chunk.indexOf(lineEnd, start);
      const entry = entryIn(chunk.subarray(start, end), from, false);
      if (entry) entries.push(entry);
      from.offset += end + 1 - start;
      start = end + 1;
    }
    const last = isEnd ? entryIn(chunk.subarray(whole), from, true) : undefined;
    if (last && ('row' in last || !waits)) {
      entries.push(last);
      from.offset += chunk.length - whole;
    }
    Object.assign(cursor, from);
    yield { entries, offset: cursor.offset };
    if (isEnd) return;
  }
}
