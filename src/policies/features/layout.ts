/** Arranges a batch's decisions for the kernels. A slot is one candidate of one decision. */
import type { Compaction } from '../contract';
import { gatherRows } from './rowLog';
import type { DecisionTable } from './sampler';
import { padded, paddedLength } from '../tensors/shapes';

/** A row serves at most this many slots, as one GPU thread adds up their slopes. */
const MOST_SLOTS = 128;

export interface Layout {
  /** [row, feature]. The first `learningRows` are those that any gradient passes through. */
  rows: Float32Array;
  learningRows: number;
  /** Per decision. `firstSlot` has one more entry, for the end. */
  firstSlot: Int32Array;
  choice: Int32Array;
  rowOfSlot: Int32Array;
}

export function layOut(table: DecisionTable, compaction: Compaction): Layout {
  const { width, rows, rowOf, candidates, choice } = table;
  const { length = choice.length, learnsFrom } = compaction;
  const slots = rowOf?.length ?? rows.length / width;
  const firstSlot = new Int32Array(length + 1).fill(slots);
  const rowOfSlot = new Int32Array(paddedLength(slots));
  const sourceOfRow = new Int32Array(slots);
  const rowOfSource = new Int32Array(rows.length / width);
  const slotsLeft = new Int32Array(rowOfSource.length);
  let rowCount = 0;
  let reordered = false;

  const place = (learning: boolean): void => {
    for (let decision = 0, end = 0; decision < candidates.length; decision++) {
      const start = (firstSlot[decision] = end);
      end += candidates[decision];
      if ((learnsFrom?.[decision] !== 0) !== learning) continue;
      for (let slot = start; slot < end; slot++) {
        const source = rowOf ? rowOf[slot] : slot;
        if (slotsLeft[source] === 0) {
          slotsLeft[source] = MOST_SLOTS;
          reordered ||= source !== rowCount;
          sourceOfRow[(rowOfSource[source] = rowCount++)] = source;
        }
        slotsLeft[source]--;
        rowOfSlot[slot] = rowOfSource[source];
      }
    }
  };
  place(true);
  const learningRows = paddedLength(rowCount);
  place(false);

  const arranged = reordered
    ? gatherRows(rows, sourceOfRow.subarray(0, rowCount), width)
    : rows.subarray(0, rowCount * width);
  return {
    rows: padded(arranged, paddedLength(rowCount) * width),
    learningRows,
    firstSlot,
    choice: padded(choice, length),
    rowOfSlot,
  };
}

/** Each row's slots as a chain, which ends at −1. */
export function chainSlots({
  firstSlot,
  rowOfSlot,
  learningRows,
}: Layout): [head: Int32Array, next: Int32Array] {
  const head = new Int32Array(learningRows).fill(-1);
  const next = new Int32Array(rowOfSlot.length);
  for (let slot = firstSlot[firstSlot.length - 1] - 1; slot >= 0; slot--) {
    const row = rowOfSlot[slot];
    if (row >= learningRows) continue;
    next[slot] = head[row];
    head[row] = slot;
  }
  return [head, next];
}
