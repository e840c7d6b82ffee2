import { startTransition, useEffect, useRef, useState } from 'react';

/** After a redraw, the page rests this many times as long as it took, which leaves the cores to training. */
const REST = 2;
const LONGEST_REST = 150;

const waiting = new Set<() => void>();
let busy = false;

function nextTurn(): void {
  const [redraw] = waiting;
  busy = redraw !== undefined;
  if (!redraw) return;
  waiting.delete(redraw);
  const startedAt = performance.now();
  redraw();
  // recharts finishes its work in the frame after React's.
  requestAnimationFrame(() =>
    setTimeout(() => setTimeout(nextTurn, Math.min(LONGEST_REST, REST * (performance.now() - startedAt)))),
  );
}

/**
 * Follows a value a little later, taking turns with every other costly view, so that they never redraw in one task.
 * It is undefined until its first turn.
 */
export function useStaggered<Value extends object>(value: Value): Value | undefined {
  const [shown, setShown] = useState<Value>();
  const latest = useRef(value);
  const [redraw] = useState(() => () => startTransition(() => setShown(latest.current)));
  useEffect(() => {
    latest.current = value;
    waiting.add(redraw);
    if (!busy) nextTurn();
  }, [value, redraw]);
  useEffect(() => () => void waiting.delete(redraw), [redraw]);
  return shown;
}
