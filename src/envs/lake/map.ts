import type { Rng } from '../../core/rng';

export const DIRECTIONS = ['left', 'down', 'right', 'up'] as const;

/** Cells are numbered row by row. */
export interface LakeMap {
  side: number;
  holes: boolean[];
  start: number;
  goal: number;
}

export const LEVELS = {
  easy: { sides: [4, 5], pathBound: 6, stepLimit: 8 },
  hard: { sides: [6, 7], pathBound: 8, stepLimit: 10 },
};
export type Level = keyof typeof LEVELS;

/** A move off the edge stays in place. */
export function neighbour(side: number, cell: number, direction: number): number {
  const column = cell % side;
  if (direction === 0) return column > 0 ? cell - 1 : cell;
  if (direction === 1) return cell + side < side * side ? cell + side : cell;
  if (direction === 2) return column < side - 1 ? cell + 1 : cell;
  return cell >= side ? cell - side : cell;
}

/** Moves from each cell to the goal; Infinity for holes and for cells cut off by them. */
export function distancesToGoal({ side, holes, goal }: LakeMap): number[] {
  const distances = holes.map(() => Infinity);
  distances[goal] = 0;
  const queue = [goal];
  for (const cell of queue) {
    for (let direction = 0; direction < DIRECTIONS.length; direction++) {
      const next = neighbour(side, cell, direction);
      if (holes[next] || distances[next] !== Infinity) continue;
      distances[next] = distances[cell] + 1;
      queue.push(next);
    }
  }
  return distances;
}

/** Down, right, up, left. */
const SEARCH_ORDER = [1, 2, 3, 0];

/**
 * The authors' test of a map. It accepts a goal next to the deepest cell it expands, and as it never
 * revisits a cell, it rejects some maps that have a short enough path. Both shape the difficulty.
 */
function depthFirstFindsGoal({ side, holes, start, goal }: LakeMap, maxDepth: number): boolean {
  const visited = new Set<number>();
  const stack = [{ cell: start, depth: 0 }];
  while (stack.length > 0) {
    const { cell, depth } = stack.pop()!;
    if (depth > maxDepth || visited.has(cell)) continue;
    visited.add(cell);
    for (const direction of SEARCH_ORDER) {
      const next = neighbour(side, cell, direction);
      if (next === goal) return true;
      if (!holes[next]) stack.push({ cell: next, depth: depth + 1 });
    }
  }
  return false;
}

export function generateMap(level: Level, rng: Rng): LakeMap {
  const side = rng.pick(LEVELS[level].sides);
  const frozenShare = rng.uniform(0.6, 0.7);
  for (;;) {
    const holes = Array.from({ length: side * side }, () => !rng.chance(frozenShare));
    const start = rng.integer(0, holes.length - 1);
    const goal = (start + rng.integer(1, holes.length - 1)) % holes.length;
    holes[start] = holes[goal] = false;
    const map = { side, holes, start, goal };
    if (depthFirstFindsGoal(map, LEVELS[level].pathBound)) return map;
  }
}
