/** Reading loosely typed values. Nothing here turns a missing value into 0. */
import { InputError } from '../../core/errors';
import type { Reward } from '../../core/rollout';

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
  if (has(row, path)) return row[path];
  const dot = path.indexOf('.');
  return dot < 0 ? undefined : at(at(row, path.slice(0, dot)), path.slice(dot + 1));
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
    return DECIMAL.test(word) ? toNumber(Number(word)) : undefined;
  }
  if (typeof value === 'boolean' || typeof value === 'bigint') return toNumber(Number(value));
  return typeof value === 'number' && Math.abs(value) <= LARGEST ? value : undefined;
}

export function toText(value: unknown): string {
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
  return isBlank(value) ? NO_REWARD : `the reward "${excerpt(value, 30)}" is not a usable number`;
}

/** The weighted sum of some fields. Blank ones are skipped, as TRL does, unless all are blank. */
export function weightedScore(terms: [value: unknown, weight: number][]): Score {
  let outcome: number | undefined;
  for (const [value, weight] of terms) {
    if (isBlank(value)) continue;
    const term = toNumber(value);
    if (term === undefined) return toScore(value);
    outcome = (outcome ?? 0) + weight * term;
  }
  return toScore(outcome);
}
