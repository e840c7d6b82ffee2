import { maximum } from '../core/math';
import type { Evaluation } from '../training/evaluate';
import { evaluationFigures } from '../analysis/figures';

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printTable(rows: string[][]): void {
  const widths = rows[0].map((_, column) => maximum(rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}

/** One column per evaluation, headed by its name. */
export function printEvaluations(evaluations: Record<string, Evaluation>): void {
  const columns = Object.values(evaluations).map(evaluationFigures);
  const rows = Object.keys(columns[0]).map((name) => [
    name,
    ...columns.map((column) => column[name]?.toFixed(3) ?? ''),
  ]);
  printTable([['unseen tasks', ...Object.keys(evaluations)], ...rows]);
}
