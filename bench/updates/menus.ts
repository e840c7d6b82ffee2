import { gatherRows } from '../../src/policies/rowLog';
import { locateDecisions } from '../../src/training/rollouts/batch';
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

/** Sorting by menu size spares the rivals all padding, so they score exactly the rows that the lab does. */
export function sortMenus({ batch, advantages }: Problem): Menus[] {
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
    const chosen = new Float32Array(own.rows.length);
    own.decisions.forEach((decision, index) => (chosen[index * count + choice[decision]] = 1));
    return {
      decisions: own.decisions.length,
      candidates: count,
      rows: gatherRows(rows, own.rows, batch.width),
      chosen,
      oldLogProb: Float32Array.from(own.decisions, (decision) => logProb[decision]),
      advantage: Float32Array.from(own.decisions, (decision) => advantages[cell[decision]]),
    };
  });
}
