import type { Evaluation, Scores } from '../training/evaluate';

function successes({ successByPosition = [] }: Scores, prefix = ''): [string, number][] {
  return successByPosition.map((success, position) => [`${prefix}success at task ${position + 1}`, success]);
}

/** An evaluation as named numbers, in the order that tables list them. */
export function evaluationFigures(evaluation: Evaluation): Record<string, number> {
  const { reward, turns, metrics, byEnvironment = {} } = evaluation;
  const apart = Object.entries(byEnvironment).flatMap(([name, scores]) => successes(scores, `${name}: `));
  return { reward, turns, ...Object.fromEntries([...successes(evaluation), ...apart]), ...metrics };
}
