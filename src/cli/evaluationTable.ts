import type { Setup } from '../rollouts/spec';
import { evaluationName } from '../training/heldOut';
import type { Evaluation } from '../training/evaluate';
import { evaluationFigures } from '../experiments/figures';
import { printTable } from './output';

/** One column per evaluation, headed by its name. */
export function printEvaluations(setup: Setup, evaluations: Record<string, Evaluation>): void {
  const columns = Object.values(evaluations).map(evaluationFigures);
  const rows = Object.keys(columns[0]).map((name) => [
    name,
    ...columns.map((column) => column[name]?.toFixed(3) ?? ''),
  ]);
  printTable([[`${evaluationName(setup).toLowerCase()} tasks`, ...Object.keys(evaluations)], ...rows]);
}
