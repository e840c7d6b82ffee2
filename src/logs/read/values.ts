/** Reading loosely typed values. Nothing here turns a missing value into 0. */
import { InputError } from '../../core/errors';
import { mean, sum } from '../../core/math';
import type { Reward } from '../../core/rollout';
import { decoded } from './json';

export type Row = Record<string, unknown>;

export function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function rowsIn(value: unknown): Row[] {
  return Array.isArray(value) ? value.filter(isRow) : [];
}

export function has(row: Row, ...names: string[]): boolean {
  return names.every((name) => Object.hasOwn(row, name));
}

/** Refuses a record that is not of the file's format, so that it is reported instead of misread. */
export function need(row: Row, name: string): unknown {
  if (!has(row, name)) throw new InputError(`it has no "${name}"`);
  return row[name];
}

/** The value at a dotted path. A column whose own name holds dots, as in W&B exports, comes first. */
export function at(row: unknown, path: string): unknown {
  if (!isRow(row)) return undefined;
  if (Object.hasOwn(row, path)) return row[path];
  const dot = path.indexOf('.');
  return dot < 0 ? undefined : at(at(row, path.slice(0, dot)), path.slice(dot + 1));
}

/** "Task ID", "taskId" and "task_id" are one name. */
export const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** The value at a path that the user gave: in any case, into lists (`a.0`, `a[-1]`), and into JSON that is held as text. */
export function picked(holder: unknown, path: string): unknown {
  const value = decoded(holder);
  if (typeof value !== 'object' || value === null) return undefined;
  const child = (name: string): unknown => {
    if (Array.isArray(value)) return /^-?\d+$/.test(name) ? value.at(Number(name)) : undefined;
    const key = Object.hasOwn(value, name)
      ? name
      : Object.keys(value).find((own) => folded(own) === folded(name));
    return key === undefined ? undefined : (value as Row)[key];
  };
  const whole = child(path);
  const [, head, rest] = /^([^.]+)\.(.+)$/s.exec(path.replace(/\[(-?\d+)\]/g, '.$1')) ?? [];
  return whole !== undefined || head === undefined ? whole : picked(child(head), rest);
}

/** A list of numbers, or undefined if it is anything else. */
export function toNumbers(value: unknown): number[] | undefined {
  const list = decoded(value);
  if (!Array.isArray(list) || list.length === 0) return undefined;
  const numbers = list.map(toNumber);
  return numbers.includes(undefined) ? undefined : (numbers as number[]);
}

export function isBlank(value: unknown): boolean {
  if (typeof value === 'string') return /^(|nan|none|null|n\/a|<na>)$/i.test(value.trim());
  return value === undefined || value === null || Number.isNaN(value);
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;

/** Estimators square rewards in float32, which ends near 3e38. */
const LARGEST = 1e15;

/** Python writers leave numbers as "0.5" and "True" when JSON cannot encode their type. */
export function toNumber(value: unknown): number | undefined {
  if (typeof value === 'string') {
    const word = value.trim().toLowerCase().replaceAll('−', '-');
    if (word === 'true' || word === 'false') return Number(word === 'true');
    if (word.endsWith('%') && DECIMAL.test(word.slice(0, -1).trim())) return toNumber(parseFloat(word) / 100);
    return DECIMAL.test(word) ? toNumber(Number(word)) : undefined;
  }
  if (typeof value === 'boolean' || typeof value === 'bigint') return toNumber(Number(value));
  return typeof value === 'number' && Math.abs(value) <= LARGEST ? value : undefined;
}

/** A trainer's own advantage. NaN and absurd values stay, as they are what there is to find. Of a list by token, the mean. */
export function toAdvantage(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const list = decoded(value);
  if (Array.isArray(list)) {
    const numbers = list.flatMap((item) => toAdvantage(item) ?? []);
    if (numbers.length === 0) return undefined;
    return numbers.every((number) => number === numbers[0]) ? numbers[0] : mean(numbers);
  }
  const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
  if (/^[+-]?nan$/.test(word)) return NaN;
  if (/^[+-]?inf(inity)?$/.test(word)) return word.startsWith('-') ? -Infinity : Infinity;
  return DECIMAL.test(word) ? Number(word) : toNumber(value);
}

/** The values of the tokens that a mask keeps, if there is one for each. */
export function whereKept(values: unknown, mask: unknown[]): unknown {
  return Array.isArray(values) && values.length === mask.length
    ? values.filter((_, token) => mask[token])
    : values;
}

export function toText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object') return String(value ?? '');
  return value === null
    ? ''
    : JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? `${part}` : part));
}

export function excerpt(value: unknown, length = 60): string {
  const text = toText(value);
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** An identifier as text, so that 7 and "7" name one group. */
export function toName(value: unknown): string | undefined {
  return toText(value).trim() || undefined;
}

/** A reward, or the reason why there is none. */
export type Score = Reward | string;

export const NO_REWARD = 'no reward was logged';

export function toScore(value: unknown): Score {
  const outcome = toNumber(value);
  if (outcome !== undefined) return { outcome };
  const list = toNumbers(value);
  if (list) return toScore(sum(list));
  return isBlank(value) ? NO_REWARD : `the reward "${excerpt(value, 30)}" is not a usable number`;
}

/** The weighted sum of some fields, each a part if there are several. Blank ones are skipped, as TRL does, unless all are blank. */
export function weightedScore(terms: [name: string, value: unknown, weight: number][]): Score {
  const parts: [string, number][] = [];
  for (const [name, value, weight] of terms) {
    if (isBlank(value)) continue;
    const term = toScore(value);
    if (typeof term === 'string') return term;
    parts.push([terms.length > 1 ? name : 'outcome', weight * term.outcome]);
  }
  const total = toScore(parts.length > 0 ? sum(parts.map(([, part]) => part)) : undefined);
  return typeof total === 'string' ? total : Object.fromEntries(parts);
}

export const totalOf = (reward: Reward): number => sum(Object.values(reward));

/** 53 bits, which stand for a text that is not kept. */
export function hashOf(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = (Math.imul(high, 0x5bd1e995) + (low >>> 13) + low) | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
