import type { StopReason } from '../../core/rollout';
import type { Interval } from '../../core/statistics';
import { LANGUAGE_POLICY } from '../../policies/language/model';
import type { Config } from '../../training/config/schema';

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

/** A token's probability. One that was drawn is never shown as 0. */
export function chance(logProb: number): string {
  const share = Math.exp(logProb);
  return share < 0.0005 ? 'under 0.1%' : `${fixed(100 * share, 1)}%`;
}

export function whole(count: number): string {
  return Math.round(count).toLocaleString('en');
}

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function moment(time: number): string {
  return new Date(time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
}

export const STOP_LABELS: Record<StopReason, string> = {
  success: 'Success',
  failure: 'Failure',
  'step-limit': 'Step limit',
  truncated: 'Cut by rule',
  malformed: 'Malformed',
  'service-error': 'Service error',
};

/** What a run's decisions are called. */
export function decisionsOf({ policy }: Config): string {
  return policy.kind === LANGUAGE_POLICY ? 'tokens' : 'decisions';
}

/** "tailRecall" as "Tail recall". */
export function metricTitle(name: string): string {
  const words = name
    .replace(/[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/([a-z])F1/, '$1 F1');
  return words[0].toUpperCase() + words.slice(1);
}
