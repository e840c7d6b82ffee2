/** A turn as a user's estimator or stall rule sees it. All of it is a copy, so their code cannot change the rollout. */
import { turnReward, type Signals, type Turn } from '../core/rollout';

export interface UserTurn {
  reward: number;
  parts: Record<string, number>;
  tokens: number;
  state: string | null;
  observation: string;
  action: string;
  signals: Signals;
  position: number;
  mask: number;
}

export function userTurnOf(turn: Turn, position: number): UserTurn {
  return {
    reward: turnReward(turn),
    parts: { ...turn.reward },
    tokens: turn.tokens,
    state: turn.state ?? null,
    observation: turn.observation,
    action: turn.action,
    signals: turn.signals ? JSON.parse(JSON.stringify(turn.signals)) : {},
    position,
    mask: turn.masked ? 0 : 1,
  };
}

/** A typed array counts as a list. */
export function listIn(value: unknown): unknown[] | undefined {
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  return Array.isArray(value) ? value : undefined;
}

/** What a user's function returned, for a message that refuses it. */
export function described(value: unknown): string {
  if (value instanceof Promise) {
    // Left unhandled, its failure would end the process before the message is shown.
    value.catch(() => {});
    return 'a promise (it may not be async)';
  }
  const list = listIn(value);
  if (list) return `a list of ${list.length}`;
  if (typeof value === 'object' && value) return 'an object';
  return typeof value === 'string' ? 'text' : String(value);
}
