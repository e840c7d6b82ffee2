/** Whether a run fits, worked out from one played group before the first update. It needs no tfjs. */
import { InputError } from '../../core/errors';
import { ratio, sum } from '../../core/math';
import type { Config } from '../config/schema';
import type { Batch } from '../rollouts/batch';

export type AdapterLimits = Pick<GPUSupportedLimits, 'maxBufferSize' | 'maxStorageBufferBindingSize'>;

/** In bytes. */
export interface Footprint {
  memory: number;
  largestBuffer: number;
}

/** Half of what 32-bit wasm can address, and about what a browser allows one tab. */
const MEMORY = 2 * 2 ** 30;
const FLOAT = 4;
/** The most that padding to a fixed shape adds. */
const PADDING = 1.25;

/**
 * An upper estimate for one group, had every episode run to its step limit. A whole batch repeats more
 * of its rows than one group does, so the groups together need at most this times their number.
 */
export function groupFootprint({ turns, decisions, width }: Batch, hidden: number): Footprint {
  const [groups, rollouts, episodes, steps] = turns.shape;
  const cells = rollouts * episodes * steps;
  // Every other episode writes a note, which is one turn.
  const mostTurns = (rollouts * ((episodes + 1) * steps + episodes - 1)) / 2;
  const growth = PADDING * Math.max(1 / groups, ratio(mostTurns, sum(turns.mask)));
  const choices = growth * decisions.choice.length;
  const candidates = growth * sum(decisions.candidates);
  const rows = (growth * decisions.rows.length) / width;

  // The factors count the arrays alive at once under the costliest settings. Discounting keeps a set per doubling.
  const credit = cells * (100 + 16 * Math.ceil(Math.log2(episodes * steps)));
  const loss = 100 * choices + 16 * candidates;
  const network = rows * (6 * width + hidden / 8);
  return {
    memory: FLOAT * (credit + loss + network),
    largestBuffer:
      FLOAT * Math.max(6 * cells, 4 * choices, candidates, rows * Math.max(width, 2 + hidden / 16)),
  };
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en')} MB`;
}

/** Throws an InputError that says how many groups would fit. `probe` is a group played with this config. */
export function refuseTooLarge(config: Config, probe: Batch, adapter?: AdapterLimits): void {
  const { groups } = config.batch;
  const { memory, largestBuffer } = groupFootprint(probe, config.policy.hidden);
  const buffer = adapter ? Math.min(adapter.maxBufferSize, adapter.maxStorageBufferBindingSize) : Infinity;
  const fitting = Math.floor(Math.min(MEMORY / memory, buffer / largestBuffer));
  if (groups <= fitting) return;

  const cause =
    MEMORY / memory <= buffer / largestBuffer
      ? `${megabytes(groups * memory)} of memory, and the limit is ${megabytes(MEMORY)}`
      : `a GPU buffer of ${megabytes(groups * largestBuffer)}, and this adapter allows ${megabytes(buffer)}`;
  const remedy =
    fitting > 0 ? `Set batch.groups to ${fitting} or less, or lower batch.rollouts` : 'Lower batch.rollouts';
  throw new InputError(`An update could need ${cause}. ${remedy}.`);
}
