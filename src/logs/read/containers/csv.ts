import Papa from 'papaparse';
import { InputError } from '../../../core/errors';
import { sum } from '../../../core/math';
import { decodeText } from '../../../core/text';
import type { Content } from './content';
import { CHUNK, MAX_AT_ONCE, type Batch, type Entry } from './entry';

const DELIMITERS = [',', ';', '\t', '|'];
const TOTAL = /^((grand )?totals?|sum|mean|average):?$/i;

/** The header decides, as transcripts are full of every candidate. Title lines may sit above it. */
function delimiterOf(text: string): string {
  const [, stated] = /^sep=(.)\n/i.exec(text) ?? [];
  const lines = text.slice(0, 5000).split('\n', 6);
  const cells = (line: string, delimiter: string): number =>
    line.replace(/"[^"]*"/g, '').split(delimiter).length;
  const widest = (line: string): string => DELIMITERS.toSorted((a, b) => cells(line, b) - cells(line, a))[0];
  // A header's cells are names, where a title's or a row's may be sentences.
  const isHeader = (line: string): boolean =>
    cells(line, widest(line)) > 1 &&
    line.split(widest(line)).every((cell) => /^\s*"?\S*( \S+)?"?\s*$/.test(cell));
  const header =
    lines.find((line) => isHeader(line) && !line.includes(', ')) ??
    lines.find((line) => cells(line, widest(line)) > 2);
  return stated ?? widest(header ?? lines[0]);
}

const filled = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length;

function headerIn(rows: string[][]): number {
  const widest = Math.max(...rows.slice(0, 8).map(filled));
  const top = rows.findIndex(
    (cells) => filled(cells) > 1 && filled(cells) > Math.max(widest, cells.length - 1) / 2,
  );
  if (top < 0) throw new InputError('It is not JSON, JSONL or parquet, nor CSV with a header row.');
  return top;
}

function entryOf(where: string, cells: string[], names: string[], delimiter: string): Entry {
  if (cells.length < names.findLastIndex(Boolean) + 1 || filled(cells.slice(names.length)) > 0)
    return { where, fault: `it has ${cells.length} cells, and the header has ${names.length}` };
  const given = cells.map((cell) => cell.trim()).filter(Boolean);
  if (
    given.length < names.length &&
    TOTAL.test(given[0]) &&
    given.slice(1).every((cell) => !/\p{L}/u.test(cell))
  )
    return { where, fault: "it is a spreadsheet's total" };
  if (given.every((cell) => /^(-+|\([\p{L}%/ ]+\)|\[[\p{L}%/ ]+\])$/u.test(cell)))
    return { where, fault: 'it holds only units or dashes' };
  // Spreadsheets that separate with semicolons write 0,5 for a half.
  const read = (cell: string): string =>
    /^\s*[-−]?\d+,\d+(e[+-]?\d+)?\s*$/i.test(cell) &&
    (delimiter !== ',' || !/^\D*[1-9]\d{0,2},\d{3}\s*$/.test(cell))
      ? cell.replace(',', '.')
      : cell;
  return {
    where,
    row: Object.fromEntries(names.flatMap((name, column) => (name ? [[name, read(cells[column])]] : []))),
  };
}

export async function* csvRows(content: Content): AsyncGenerator<Batch> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let [rest, line] = ['', 1];
  let delimiter: string | undefined;
  let names: string[] | undefined;
  for (let offset = 0, isEnd = false; !isEnd;) {
    const length = Math.max(CHUNK, rest.length);
    const chunk = await content.read(offset, (offset += length));
    isEnd = chunk.length < length;
    // A CR at the very end may be half of a CRLF.
    const text = (rest + decodeText(chunk, decoder, !isEnd)).replace(
      isEnd ? /\r\n?/g : /\r\n|\r(?!$)/g,
      '\n',
    );
    delimiter ??= delimiterOf(text);
    const { data, errors, meta }: Papa.ParseResult<string[]> = new Papa.Parser({
      delimiter,
      newline: '\n',
    }).parse(text, 0, !isEnd);
    rest = text.slice(meta.cursor);
    if (rest.length > MAX_AT_ONCE / 4)
      throw new InputError(`The quotes that open on line ${line} do not close.`);
    if (data.length === 0 && !isEnd) continue;
    const top = names ? -1 : headerIn(data);
    const header = (names ??= data[top].map((name) => name.trim()));
    const misquoted = new Set(errors.filter(({ type }) => type === 'Quotes').map(({ row }) => row));
    const entries = data.flatMap((cells, index): Entry[] => {
      const where = `line ${line}`;
      line += sum(cells.map((cell) => cell.split('\n').length - 1)) + 1;
      if (
        index <= top ||
        filled(cells) === 0 ||
        cells.every((cell, column) => cell.trim() === header[column])
      )
        return [];
      return [
        misquoted.has(index)
          ? { where, fault: 'its quotes do not close' }
          : entryOf(where, cells, header, delimiter!),
      ];
    });
    yield { entries, offset };
  }
}
