import Papa from 'papaparse';

export type Cell = string | number | boolean | null | undefined;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers. */
export function toCsv(rows: Cell[][]): string {
  return Papa.unparse(rows, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ });
}
