/** Tables that lie in one JSON object: by columns, as pandas and datasets write them, or as W&B's `{columns, data}`. */
import { range } from '../../core/math';
import { isMessage } from './messages';
import { MESSAGES, REPLIES, withUsualNames } from './names';
import { isRow, rowsIn, toText, type Row } from './values';

/** pandas writes a column as an object from the row's number to its value. */
function cellsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const numbered =
    isRow(value) && Object.keys(value).length > 0 && Object.keys(value).every((key) => /^\d+$/.test(key));
  return numbered ? Object.values(value) : undefined;
}

const HOLDS_REPLIES = REPLIES.flatMap((name) => [name, `${name}s`]);
const HOLDS_COLUMNS = [...HOLDS_REPLIES, 'rewards', 'scores'];

const isSpoken = (value: unknown): boolean => rowsIn(value).at(-1)?.role === 'assistant';

function byColumns(table: Row): Row[] | undefined {
  const columns = Object.entries(table).map(([name, value]) => ({ name, value, cells: cellsOf(value) }));
  const isColumn = ({ cells }: (typeof columns)[number]): boolean =>
    cells !== undefined && !isMessage(cells[0]);
  // A batch on one line may keep its step, or its prompt, as a single value.
  const isReplies = ({ name, cells }: (typeof columns)[number]): boolean =>
    cells !== undefined &&
    ((HOLDS_REPLIES.includes(name) && !isRow(cells[0])) ||
      (cells.length > 1 && Array.isArray(cells[0]) && isMessage(cells[0][0])));
  // With no reply or transcript beside it, a list of rewards is a task's and not a rollout's.
  const isBare = !columns.some(
    ({ name, cells }) =>
      REPLIES.includes(name) || MESSAGES.includes(name) || isRow(cells?.[0]) || Array.isArray(cells?.[0]),
  );
  const rewards = columns.find(
    ({ name, cells }) => isBare && /^(reward|score)s$/.test(name) && cells && cells.length > 1,
  );
  const replies = columns.find(isReplies) ?? rewards;
  const length = (replies ?? columns[0])?.cells?.length;
  const fits = (column: (typeof columns)[number]): boolean =>
    isColumn(column) && column.cells!.length === length;
  const fitting = columns.filter(fits);
  if (!length || fitting.length < (rewards ? 1 : 2) || 'masks' in table) return undefined;
  // Lists of objects under other names are the rollouts of tasks.
  if (!replies && (fitting.length < columns.length || fitting.every(({ cells }) => isRow(cells![0]))))
    return undefined;
  const singular = (name: string): string =>
    name.replace(/^(prompt|completion|response|output|generation|reward|score|advantage)s$/, '$1');
  return range(length).map((index) =>
    Object.fromEntries(
      // One transcript beside many replies is that of only one of them.
      columns
        .filter((one) => !(MESSAGES.includes(one.name) && isSpoken(one.value)))
        .map((one) =>
          fitting.includes(one) ? [singular(one.name), one.cells![index]] : [one.name, one.value],
        ),
    ),
  );
}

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
  const mayBe = HOLDS_COLUMNS.some((name) => isNested(row[name])) || Object.values(row).every(isNested);
  return (mayBe && byColumns(row)) || [row];
}
