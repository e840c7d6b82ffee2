import { maximum } from '../core/math';

/** Control characters but the line feed and the tab, and the marks that reorder a line. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file or a server, with what a terminal would obey spelled out as in JSON. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function printLine(text: string): void {
  console.log(printable(text));
}

/** Progress, warnings and errors go to standard error, so that they cannot spoil JSON. */
export function printAside(text: string): void {
  console.error(printable(text));
}

/** JSON leaves some control characters as they are. Spelling them out keeps the value. */
export function printJson(value: unknown): void {
  process.stdout.write(`${printable(JSON.stringify(value, null, 2))}\n`);
}

export function printTable(cells: string[][]): void {
  const rows = cells.map((row) => row.map(printable));
  const widths = rows[0].map((_, column) => maximum(rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}
