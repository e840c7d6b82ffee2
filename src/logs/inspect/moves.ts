/** Edits name a rollout by its place in its group, which a shard that arrives or goes can change. */
import type { Log } from '../read';
import type { Edits } from './scoring';

/** By a group's key, the ids of its rollouts. A group that the log lacks has none. */
export type Members = Record<string, string[]>;

export function membersOf({ keys, idsOf }: Log, wanted: string[]): Members {
  return Object.fromEntries(wanted.map((key) => [key, keys.includes(key) ? idsOf(keys.indexOf(key)) : []]));
}

/** The edit of a rollout that is gone waits under its id, as its file may only be being written again. */
export function carried(edits: Edits, before: Members, after: Members): Edits {
  const moved = Object.entries(edits).map(([key, own]) => {
    const placed = Object.entries(own).map(([place, edit]) => {
      const id = before[key]?.[Number(place)] ?? place;
      const now = after[key]?.indexOf(id) ?? place;
      return [now === -1 ? id : now, edit];
    });
    return [key, Object.fromEntries(placed)];
  });
  const next: Edits = Object.fromEntries(moved);
  return JSON.stringify(next) === JSON.stringify(edits) ? edits : next;
}
