import { locateDecisions } from '../../src/rollouts/batch';
import type { Problem } from './problems';

/** The decisions that have one number of candidates, as the dense arrays that autodiff needs. */
export interface Menus {
  decisions: number;
  candidates: number;
  rows: Float32Array<ArrayBuffer>;
  /** [decision, candidate], 1 at the choice. */
  chosen: Float32Array<ArrayBuffer>;
  oldLogProb: Float32Array<ArrayBuffer>;
  advantage: Float32Array<ArrayBuffer>;
}

/** jax-js is several times faster on lengths that fill its tiles, so the rivals' are padded with zeros. */
export function tiled(length: number, tile: number): number {
  return tile * Math.ceil(length / tile);
}

/** Sorted by size, no menu needs padding to the widest. */
export function sortMenus({ batch, advantages }: Problem, width: number): Menus[] {
  const { rows, rowOf, candidates, choice, logProb } = batch.decisions;
  const { cell } = locateDecisions(batch);
  const bySize = new Map<number, { decisions: number[]; rows: number[] }>();
  let slot = 0;
  candidates.forEach((count, decision) => {
    if (!bySize.has(count)) bySize.set(count, { decisions: [], rows: [] });
    const own = bySize.get(count)!;
    own.decisions.push(decision);
    for (const end = slot + count; slot < end; slot++) own.rows.push(rowOf?.[slot] ?? slot);
  });
  return [...bySize].map(([count, own]) => {
    const decisions = tiled(own.decisions.length, 64);
    const menus = {
      decisions,
      candidates: count,
      rows: new Float32Array(decisions * count * width),
      chosen: new Float32Array(decisions * count),
      oldLogProb: new Float32Array(decisions),
      advantage: new Float32Array(decisions),
    };
    own.rows.forEach((row, index) =>
      menus.rows.set(
        rows.subarray(row * batch.decisions.width, (row + 1) * batch.decisions.width),
        index * width,
      ),
    );
    own.decisions.forEach((decision, index) => {
      menus.chosen[index * count + choice[decision]] = 1;
      menus.oldLogProb[index] = logProb[decision];
      menus.advantage[index] = advantages[cell[decision]];
    });
    return menus;
  });
}
