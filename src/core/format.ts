/** Numbers and names as people read them, on the page and on the command line. */
import type { Interval } from './statistics';

export function whole(count: number): string {
  return Math.round(count).toLocaleString('en');
}

/** With a true minus sign, and never "−0.00". */
export function fixed(value: number, digits = 2): string {
  const text = digits === 0 ? whole(Math.abs(value)) : Math.abs(value).toFixed(digits);
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

export function signed(value: number, digits = 2): string {
  const text = fixed(value, digits);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export function withMargin({ mean, margin }: Interval, digits = 2, write = fixed): string {
  return write(mean, digits) + (margin === null ? '' : ` ± ${fixed(margin, digits)}`);
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** "tailRecall" as "Tail recall". */
export function metricTitle(name: string): string {
  const words = name
    .replace(/[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/([a-z])F1/, '$1 F1');
  return words[0].toUpperCase() + words.slice(1);
}

const SHOWN = 80;

/** What a replay changed: both values, from shortly before their first difference. */
export function contrast(recorded: unknown, replayed: unknown): string {
  const [then, now] = [recorded, replayed].map((value) => String(value));
  let same = 0;
  while (same < then.length && then[same] === now[same]) same++;
  const from = Math.max(0, same - SHOWN / 4);
  const excerpt = (text: string): string =>
    JSON.stringify((from > 0 ? '…' : '') + text.slice(from, from + SHOWN));
  return `${excerpt(then)} when it was recorded, and is ${excerpt(now)} now`;
}
