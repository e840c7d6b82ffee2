import { fixed } from '../../core/format';
import type { StopReason } from '../../core/rollout';

export * from '../../core/format';

/** A token's probability. One that was drawn is never shown as 0. */
export function chance(logProb: number): string {
  const share = Math.exp(logProb);
  return share < 0.0005 ? 'under 0.1%' : `${fixed(100 * share, 1)}%`;
}

export function moment(time: number): string {
  return new Date(time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
}

export const STOP_LABELS: Record<StopReason | 'ended', string> = {
  ended: 'Ended',
  success: 'Success',
  failure: 'Failure',
  'step-limit': 'Step limit',
  truncated: 'Cut by rule',
  malformed: 'Malformed',
  'service-error': 'Service error',
};
