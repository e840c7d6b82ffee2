import type { Fields } from '../../core/rollout';
import { decoded } from './json';
import { ANSWERS, MESSAGES, PROMPTS, REPLIES } from './names';
import { excerpt, isBlank, isRow, toNumber, toText, type Row } from './values';

/** A field that the user could pick as the reward or the group. */
export interface Field {
  path: string;
  numeric: boolean;
  /** Its value in each of the first records. */
  preview: string[];
}

export const PREVIEW_ROWS = 6;
const MAX_FIELDS = 2000;
const MAX_PATH_DEPTH = 5;

/** Of a list, the first two items and the last are offered. */
function* leaves(holder: Row | unknown[], prefix: string, depth: number): Generator<[string, unknown]> {
  const places = Array.isArray(holder) ? [0, 1, -1].slice(0, holder.length) : undefined;
  const children = places?.map((place) => [place, (holder as unknown[]).at(place)]) ?? Object.entries(holder);
  for (const [name, given] of children) {
    const value = decoded(given);
    if (!isRow(value)) yield [prefix + name, given];
    const isOpened =
      isRow(value) || (Array.isArray(value) && ![...MESSAGES, ...PROMPTS, ...REPLIES].includes(`${name}`));
    if (isOpened && depth < MAX_PATH_DEPTH) yield* leaves(value as Row, `${prefix}${name}.`, depth + 1);
  }
}

const LONGEST_KEPT = 120;
const TEXTS = new Set([
  ...MESSAGES,
  ...PROMPTS,
  ...REPLIES,
  'input_prompt',
  'output_response',
  'trajectory_json',
  'group_json',
]);
const ENCODED = new Set(['metrics', 'metadata', 'info', 'extra_info']);

/** Paths that are joined anew for every record would each be a string of their own. */
const paths = new Map<string, Map<string, string>>();

function pathOf(prefix: string, name: string): string {
  if (prefix === '') return name;
  if (paths.size > 1000) paths.clear();
  const known = paths.get(prefix) ?? paths.set(prefix, new Map()).get(prefix)!;
  return (
    known.get(name) ??
    (known.size < 1000 ? known.set(name, `${prefix}.${name}`).get(name)! : `${prefix}.${name}`)
  );
}

/** A record's numbers, flags and short texts, to filter and chart by. In a table, a number may be held as text. */
export function ownFields(record: Row, tabular: boolean, withTexts = false): Fields {
  const fields: Fields = {};
  const gather = (row: Row, prefix: string, depth: number): void => {
    for (const name in row) {
      const value = ENCODED.has(name) ? decoded(row[name]) : row[name];
      if (isRow(value)) {
        if (depth < 3) gather(value, pathOf(prefix, name), depth + 1);
      } else if (name !== '__proto__' && (withTexts || depth > 1 || !TEXTS.has(name))) {
        const kept = keptOf(
          Array.isArray(value) && ANSWERS.includes(name) ? answerIn(value) : value,
          tabular,
        );
        if (kept !== undefined) fields[pathOf(prefix, name)] = kept;
      }
    }
  };
  gather(record, '', 1);
  return fields;
}

/** Right answers often come as a list of one. */
const answerIn = (list: unknown[]): string => toText(list.length === 1 ? list[0] : list);

function keptOf(value: unknown, tabular: boolean): Fields[string] | undefined {
  if (typeof value === 'bigint') return toNumber(value) ?? `${value}`;
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'string' || value.length > LONGEST_KEPT || isBlank(value)) return undefined;
  return tabular && !/^0\d/.test(value) ? (toNumber(value) ?? value) : value;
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
