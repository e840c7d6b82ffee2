import type { Evaluation } from './evaluate';

/** An evaluation as named numbers, in the order that tables list them. */
export function evaluationFigures({
  reward,
  turns,
  successByPosition = [],
  metrics,
}: Evaluation): Record<string, number> {
  const positions = successByPosition.map((success, position) => [
    `success at position ${position}`,
    success,
  ]);
  return { reward, turns, ...Object.fromEntries(positions), ...metrics };
}
