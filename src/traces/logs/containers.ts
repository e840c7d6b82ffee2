/** From a file to its records, whatever holds them: JSON, JSONL, CSV or parquet. */
import Papa from 'papaparse';
import { InputError, messageOf } from '../../core/errors';
import { sum } from '../../core/math';
import { parseJson } from './json';
import { excerpt, isRow, type Row } from './values';

export interface LogFile {
  /** With forward slashes, and with its folders when it came in one. */
  path: string;
  blob: Blob;
}

/** A record and its place in the file, such as "line 3"; or why that place holds none. */
export type Entry = { where: string; row: Row } | { where: string; fault: string };

export interface Container {
  /** Flat columns, from CSV or parquet. */
  tabular: boolean;
  /** Each call starts again. JSONL is parsed as it is walked, so its records need not all be held. */
  entries(): Iterable<Entry>;
}

const MAX_BYTES = 256 * 2 ** 20;

export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES)
    throw new InputError(
      `That is ${Math.ceil(bytes / 2 ** 20)} MB, and at most 256 MB can be opened at once. Open fewer steps.`,
    );
}

function entryOf(where: string, value: unknown): Entry {
  return isRow(value) ? { where, row: value } : { where, fault: 'it is not a JSON object' };
}

function* jsonLines(text: string): Generator<Entry> {
  const lineEnd = text.includes('\n') ? '\n' : '\r';
  for (let start = 0, number = 1; start < text.length; number++) {
    const newline = text.indexOf(lineEnd, start);
    const end = newline < 0 ? text.length : newline;
    // Trimming also drops the byte order marks that joining files leaves in the middle.
    const line = text.slice(start, end).trim();
    start = end + 1;
    if (line === '') continue;
    const where = `line ${number}`;
    try {
      yield entryOf(where, parseJson(line));
    } catch (error) {
      if (error instanceof InputError) throw new InputError(`Line ${number}: ${error.message}`);
      yield { where, fault: newline < 0 ? 'it is cut off' : 'it is not valid JSON' };
    }
  }
}

function jsonDocument(text: string): Entry[] {
  try {
    const value = parseJson(text.trim());
    if (!Array.isArray(value)) return [entryOf('the file', value)];
    return value.map((item, index) => entryOf(`record ${index + 1}`, item));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`It is not valid JSON, or it is cut off: ${excerpt(messageOf(error), 160)}`);
  }
}

/** The header decides, as transcripts are full of every candidate. Without a clear one, the parser guesses. */
function delimiterOf(text: string): string | undefined {
  for (const line of text.slice(0, 5000).split('\n', 6)) {
    const cells = (delimiter: string): number => line.split(delimiter).length;
    const [best] = [',', ';', '\t'].sort((a, b) => cells(b) - cells(a));
    if (cells(best) > 2) return best;
  }
  return undefined;
}

/** Spreadsheets capitalise headings. Other columns keep their case, as the user picks them by name. */
const KNOWN_COLUMN = /^(step|group|prompt|input|completion|response|output|reward|score|advantage)$/i;

function csvRows(text: string): Entry[] {
  const delimiter = delimiterOf(text);
  const { data, errors, meta } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { delimiter });
  const filled = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length;
  // Title lines may sit above the header.
  const top = data.findIndex((cells) => filled(cells) > 1 && filled(cells) >= cells.length / 2);
  if (top < 0) throw new InputError('It is not JSON, JSONL or parquet, nor CSV with a header row.');
  const names = data[top].map((name) => name.trim().replace(KNOWN_COLUMN, (known) => known.toLowerCase()));
  const misquoted = new Set(errors.filter(({ type }) => type === 'Quotes').map(({ row }) => row));
  // Spreadsheets that separate with semicolons write 0,5 for a half.
  const read = (cell: string): string =>
    meta.delimiter !== ',' && /^\s*[-−]?\d+,\d+(e[+-]?\d+)?\s*$/i.test(cell) ? cell.replace(',', '.') : cell;

  let line = 1;
  return data.flatMap((cells, index): Entry[] => {
    const where = `line ${line}`;
    line += sum(cells.map((cell) => cell.split('\n').length - 1)) + 1;
    if (index <= top || filled(cells) === 0 || cells.every((cell, column) => cell === data[top][column]))
      return [];
    if (misquoted.has(index)) return [{ where, fault: 'its quotes do not close' }];
    if (cells.length < names.findLastIndex(Boolean) + 1 || filled(cells.slice(names.length)) > 0)
      return [{ where, fault: `it has ${cells.length} cells, and the header has ${names.length}` }];
    const named = names.flatMap((name, column) => (name ? [[name, read(cells[column])]] : []));
    return [{ where, row: Object.fromEntries(named) }];
  });
}

const MAX_PARQUET_ROWS = 2_000_000;

async function parquetRows(blob: Blob): Promise<Entry[]> {
  const [{ parquetMetadata, parquetReadObjects }, { decompress }] = await Promise.all([
    import('hyparquet'),
    import('fzstd'),
  ]);
  const file = await blob.arrayBuffer();
  try {
    const metadata = parquetMetadata(file);
    const unpacked = sum(metadata.row_groups.map((group) => Number(group.total_byte_size)));
    if (unpacked > MAX_BYTES || metadata.num_rows > MAX_PARQUET_ROWS)
      throw new Error('unpacked, it holds more than 256 MB or 2 million rows');
    const compressors = { ZSTD: (packed: Uint8Array) => decompress(packed) };
    const rows = await parquetReadObjects({ file, metadata, compressors });
    return rows.map((row, index) => ({ where: `row ${index + 1}`, row }));
  } catch (error) {
    throw new InputError(`This parquet file cannot be read: ${messageOf(error)}.`);
  }
}

export async function openContainer({ path, blob }: LogFile): Promise<Container> {
  const held = (tabular: boolean, entries: Entry[]): Container => ({ tabular, entries: () => entries });
  if (path.endsWith('.parquet') || (await blob.slice(0, 4).text()) === 'PAR1')
    return held(true, await parquetRows(blob));

  const text = await blob.text();
  const first = /\S/.exec(text)?.[0];
  if (first === undefined) throw new InputError('It is empty.');
  if (text.slice(0, 200).includes('\0'))
    throw new InputError('It is not UTF-8 text. Unpack it if it is compressed, or save it as UTF-8.');
  if (/\.[ct]sv$/i.test(path)) return held(true, csvRows(text));
  // In JSONL, some line holds a whole object from margin to margin; in a JSON array that is not the test.
  const isLines = /\.(jsonl|ndjson)$/i.test(path)
    ? !/^\s*(\[\s*\{|\{\s*\n)/.test(text)
    : first !== '[' && /^\{.*\}\s*$/m.test(text) && !/^\s*\{\s*\n/.test(text);
  if (isLines) return { tabular: false, entries: () => jsonLines(text) };
  return first === '{' || first === '[' || /\.json$/i.test(path)
    ? held(false, jsonDocument(text))
    : held(true, csvRows(text));
}
