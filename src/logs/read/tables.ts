/** Tables that lie in one JSON object: by columns, as pandas and datasets write them, or as W&B's `{columns, data}`. */
import { range } from '../../core/math';
import { REPLIES, withUsualNames } from './names';
import { isRow, toText, type Row } from './values';

/** pandas writes a column as an object from the row's number to its value. */
function cellsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const numbered =
    isRow(value) && Object.keys(value).length > 0 && Object.keys(value).every((key) => /^\d+$/.test(key));
  return numbered ? Object.values(value) : undefined;
}

const isMessage = (cell: unknown): boolean => isRow(cell) && ('role' in cell || 'from' in cell);

function byColumns(table: Row): Row[] | undefined {
  const columns = Object.entries(table).map(([name, value]) => ({ name, value, cells: cellsOf(value) }));
  const isColumn = ({ cells }: (typeof columns)[number]): boolean =>
    cells !== undefined && !isMessage(cells[0]);
  // A batch on one line may keep its step, or its prompt, as a single value.
  const replies = columns.find(
    (one) => REPLIES.includes(one.name.replace(/s$/, '')) && isColumn(one) && !isRow(one.cells![0]),
  );
  const length = (replies ?? columns[0])?.cells?.length;
  const fits = (column: (typeof columns)[number]): boolean =>
    isColumn(column) && column.cells!.length === length;
  const fitting = columns.filter(fits);
  if (!length || fitting.length < 2 || 'masks' in table || (!replies && fitting.length < columns.length))
    return undefined;
  const singular = (name: string): string =>
    name.replace(/^(prompt|completion|response|reward|score|advantage)s$/, '$1');
  return range(length).map((index) =>
    Object.fromEntries(
      columns.map((one) =>
        fitting.includes(one) ? [singular(one.name), one.cells![index]] : [one.name, one.value],
      ),
    ),
  );
}

const HOLDS_REPLIES = REPLIES.flatMap((name) => [name, `${name}s`]);

/** The table's rows, or the row itself if it is no table. */
export function rowsOfTable(given: Row): Row[] {
  const row = withUsualNames(given);
  const { columns, data, schema } = row;
  if (Array.isArray(data) && Array.isArray(columns) && data.every(Array.isArray))
    return data.map((cells) =>
      withUsualNames(Object.fromEntries(columns.map((name, at) => [toText(name), cells[at]]))),
    );
  if (Array.isArray(data) && isRow(schema)) return data.filter(isRow).map(withUsualNames);
  const isNested = (value: unknown): boolean => typeof value === 'object' && value !== null;
  const mayBe = HOLDS_REPLIES.some((name) => isNested(row[name])) || Object.values(row).every(isNested);
  return (mayBe && byColumns(row)) || [row];
}
