import { clamp } from '../../core/math';
import type { StopReason } from '../../core/rollout';

/** The ends of the one scale that means advantage. Blue and orange stay apart for colour-blind readers. */
export const POSITIVE = '#2a7fd4';
export const NEGATIVE = '#e3740f';

/** `reach` is the size of advantage that gets the full colour. */
export function advantageColour(advantage: number, reach: number): string {
  // A log's own advantage may be NaN, which is neither side's.
  const strength = clamp(Math.abs(advantage) / (reach || 1) || 0, 0, 1) ** 0.75;
  return `color-mix(in oklab, ${advantage < 0 ? NEGATIVE : POSITIVE} ${Math.round(100 * strength)}%, var(--inset))`;
}

/** For series that have no order. They read on both themes. */
export const SERIES = ['#7a5be0', '#0f9d8a', '#d6508e', '#c29a08', '#4aa3df', '#9a6a48'];
export const NEUTRAL = '#8a929e';

/** For positions in a sequence: from sand through green to violet. */
export function orderedColour(index: number, count: number): string {
  const along = count > 1 ? index / (count - 1) : 1;
  return `oklch(${(0.74 - 0.2 * along).toFixed(3)} ${(0.12 + 0.08 * along).toFixed(3)} ${Math.round(90 + 200 * along)})`;
}

export const STOP_COLOURS: Record<StopReason, string> = {
  success: '#5cc0ae',
  failure: NEUTRAL,
  'step-limit': '#d9b23a',
  truncated: '#d6367f',
  malformed: '#7a5be0',
  'service-error': '#9a6a48',
};
