/** V8's settings for reading a large log, where its defaults spend a third of the time on collecting and compiling. */
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { clamp } from '../core/math';

/** In bytes. Below this, a full collection costs more than the room that it frees is worth. */
const ROOMY_HEAP = 450e6;
const EVERY_MS = 250;

/** By how much a heap may grow after a full collection, in the helpers too. Left alone, a large one grows fourfold. */
function limitGrowth(): void {
  const growth = ROOMY_HEAP / getHeapStatistics().used_heap_size - 1;
  setFlagsFromString(`--heap-growing-percent=${Math.round(100 * clamp(growth, 0.5, 2))}`);
}

export function tuneForLogs(): void {
  // Hundreds of functions each get hot for a moment, and inlining all that they call takes longer than it saves.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  limitGrowth();
  setInterval(limitGrowth, EVERY_MS).unref();
}
