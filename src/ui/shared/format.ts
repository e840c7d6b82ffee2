import type { StopReason } from '../../core/rollout';

/** With a true minus sign, and never "−0.00". */
export function fixed(value: number, digits = 2): string {
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

export function signed(value: number, digits = 2): string {
  const text = fixed(value, digits);
  return Number(text) > 0 ? `+${text}` : text;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function whole(count: number): string {
  return Math.round(count).toLocaleString('en');
}

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export const STOP_LABELS: Record<StopReason, string> = {
  success: 'Success',
  failure: 'Failure',
  'step-limit': 'Step limit',
  truncated: 'Cut by rule',
  malformed: 'Malformed',
  'service-error': 'Service error',
};
