/** From pieces to groups, in order of first appearance. */
import type { Group, Rollout } from '../../core/rollout';
import type { Notes, Piece } from './format';
import { joinParts, joinRows, type RowRewards } from './joining';
import { withScore } from './pieces';
import { hashOf } from './values';

export interface Gathered {
  /** Without its text. */
  group: Group;
  /** Stays the same as the log grows, which neither its place nor its name does. */
  key: string;
  /** By rollout: its piece, or all of them. */
  pieces: (Piece | Piece[])[];
}

export interface Grouping {
  gathered: Gathered[];
  rowRewards: RowRewards;
}

/** `rolloutIn` gives a piece's rollout, with its text or without. */
export function rolloutFrom(
  own: Piece | Piece[],
  rowRewards: RowRewards,
  rolloutIn: (piece: Piece) => Rollout,
): Rollout {
  if (Array.isArray(own)) return joinRows(own.map(rolloutIn), own[0].part!.field !== undefined, rowRewards);
  return own.score === undefined ? rolloutIn(own) : withScore(rolloutIn(own), own.score);
}

/** Names that several groups share get their step in front, and then their file. */
function nameApart(gathered: Gathered[]): void {
  const scopeOf = ({ pieces: [own] }: Gathered): string => (Array.isArray(own) ? own[0] : own).scope;
  for (const prefixOf of [({ group }: Gathered) => group.step, scopeOf]) {
    const uses = new Map<string, number>();
    for (const { group } of gathered) uses.set(group.id, (uses.get(group.id) ?? 0) + 1);
    for (const one of gathered) {
      const prefix = prefixOf(one);
      if (uses.get(one.group.id)! > 1 && prefix !== undefined) one.group.id = `${prefix}/${one.group.id}`;
    }
  }
}

export function gather(pieces: Piece[], notes: Notes): Grouping {
  const { byFirst, rowRewards } = joinParts(pieces, notes);
  const byKey = new Map<string, Gathered>();
  let prompts = 0;
  for (const piece of pieces) {
    const joined = piece.part && byFirst.get(piece);
    if (piece.part && !joined) continue;
    const { step } = joined ?? piece;
    const key = `${piece.scope}\n${step}\n${piece.group === undefined ? `:${piece.opening}` : `=${piece.group}`}`;
    let gathered = byKey.get(key);
    if (!gathered) {
      const task = piece.task ?? `prompt-${piece.opening.toString(36).slice(0, 6)}`;
      const group: Group = { id: piece.group ?? `prompt ${++prompts}`, rollouts: [], task };
      if (step !== undefined) group.step = step;
      if (piece.environment !== undefined) group.environment = piece.environment;
      byKey.set(key, (gathered = { group, key: hashOf(key).toString(36), pieces: [] }));
    }
    const own = joined && joined.pieces.length > 1 ? joined.pieces : piece;
    gathered.pieces.push(own);
    gathered.group.rollouts.push(rolloutFrom(own, rowRewards, ({ rollout }) => rollout));
  }
  if (prompts > 0)
    notes.remark(
      'The groups are a guess: where no field names the task, rollouts with the same opening prompt were put together. Tasks that share a prompt would merge. Pick the field that names the task under Fields (--group).',
    );
  const gathered = [...byKey.values()];
  nameApart(gathered);
  return { gathered, rowRewards };
}
