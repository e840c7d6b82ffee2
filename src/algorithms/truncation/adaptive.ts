/**
 * T3's adaptive threshold. It is estimated from groups played with ε = 0, which never cuts: rollouts
 * that merely escaped a cut are the ones above ε, and by those it could only rise.
 */
import { turnsOf, type Group } from '../../core/rollout';
import { quantile } from '../../core/statistics';
import type { TruncationOptions } from './options';
import type { Rule } from './rule';

const PERIOD = 6;

export const NEVER_CUTS = { threshold: 0 };

/** Whether ε is estimated anew at this update, counted from 1. */
export function adaptsAt(update: number, rule: Rule, { signal }: TruncationOptions): boolean {
  return rule.reads === 'signals' && signal === 'adaptive' && update % PERIOD === 0;
}

/** How far the estimate moved on each turn. */
export function movesOf({ rollouts }: Group): number[] {
  return rollouts.flatMap(turnsOf).flatMap((turn) => turn.signals?.move ?? []);
}

export function adaptedThreshold(moves: number[], options: TruncationOptions): number | undefined {
  return moves.length > 0 ? quantile(moves, options.quantile) : undefined;
}
