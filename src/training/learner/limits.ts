/** Whether a run fits, worked out from one played group before the first update. It needs no tfjs. */
import { InputError } from '../../core/errors';
import { ratio, sum } from '../../core/math';
import type { Footprint } from '../../policies/contract';
import type { Batch } from '../../rollouts/batch';

export type AdapterLimits = Pick<GPUSupportedLimits, 'maxBufferSize' | 'maxStorageBufferBindingSize'>;

/** Half of what 32-bit wasm can address, and about what a browser allows one tab. */
const MEMORY = 2 * 2 ** 30;
const FLOAT = 4;
/** The most that padding to a fixed shape adds. */
const PADDING = 1.25;
const NOTHING = { memory: 0, largestBuffer: 0 };

/**
 * An upper estimate for one group, had every episode run to its step limit. A whole batch repeats more
 * of its rows than one group does, so the groups together need at most this times their number.
 */
export function groupFootprint({ turns, decisions }: Batch, ofPolicy: Footprint = NOTHING): Footprint {
  const [groups, rollouts, episodes, steps] = turns.shape;
  const cells = rollouts * episodes * steps;
  // Every other episode writes a note, which is one turn.
  const mostTurns = (rollouts * ((episodes + 1) * steps + episodes - 1)) / 2;
  const growth = PADDING * Math.max(1 / groups, ratio(mostTurns, sum(turns.mask)));
  const choices = growth * decisions.logProb.length;

  // The factors count the arrays alive at once under the costliest settings.
  return {
    memory: FLOAT * (64 * cells + 64 * choices) + growth * ofPolicy.memory,
    largestBuffer: Math.max(FLOAT * 6 * cells, FLOAT * 4 * choices, growth * ofPolicy.largestBuffer),
  };
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en')} MB`;
}

/** Returns how many groups would fit, or throws an InputError that says so. */
export function refuseTooLarge(
  groups: number,
  { memory, largestBuffer }: Footprint,
  adapter?: AdapterLimits,
): number {
  const buffer = adapter ? Math.min(adapter.maxBufferSize, adapter.maxStorageBufferBindingSize) : Infinity;
  const fitting = Math.floor(Math.min(MEMORY / memory, buffer / largestBuffer));
  if (groups <= fitting) return fitting;

  const cause =
    MEMORY / memory <= buffer / largestBuffer
      ? `${megabytes(groups * memory)} of memory, and the limit is ${megabytes(MEMORY)}`
      : `a GPU buffer of ${megabytes(groups * largestBuffer)}, and this adapter allows ${megabytes(buffer)}`;
  const remedy =
    fitting > 0 ? `Set batch.groups to ${fitting} or less, or lower batch.rollouts` : 'Lower batch.rollouts';
  throw new InputError(`An update could need ${cause}. ${remedy}.`);
}
