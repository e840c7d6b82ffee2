import { excerpt, isBlank, isRow, toNumber, type Row } from './values';

/** A field that the user could pick as the reward or the group. */
export interface Field {
  path: string;
  numeric: boolean;
  /** Its value in each of the first records. */
  preview: string[];
}

export const PREVIEW_ROWS = 6;
const MAX_FIELDS = 200;
const MAX_PATH_DEPTH = 4;

function* leaves(row: Row, prefix: string, depth: number): Generator<[string, unknown]> {
  for (const [name, value] of Object.entries(row)) {
    if (!isRow(value)) yield [prefix + name, value];
    else if (depth < MAX_PATH_DEPTH) yield* leaves(value, `${prefix}${name}.`, depth + 1);
  }
}

export function fieldsOf(records: Row[]): Field[] {
  const values = new Map<string, unknown[]>();
  records.forEach((record, index) => {
    for (const [path, value] of leaves(record, '', 1)) {
      if (!values.has(path) && values.size < MAX_FIELDS) values.set(path, []);
      const column = values.get(path);
      if (column) column[index] = value;
    }
  });
  return [...values].map(([path, column]) => ({
    path,
    numeric: column.some((value) => !isBlank(value) && toNumber(value) !== undefined),
    preview: records.slice(0, PREVIEW_ROWS).map((_, index) => excerpt(column[index])),
  }));
}
