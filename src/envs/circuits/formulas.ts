import { range } from '../../core/math';

export interface Formula {
  text: string;
  /** The output for each row, where row = 4·x0 + 2·x1 + x2. */
  table: number[];
}

export const ROWS = range(8);
const MOST_LITERALS = 4;

export function inputsOf(row: number): number[] {
  return [row >> 2, (row >> 1) & 1, row & 1];
}

/** One shortest formula for each non-constant function that four literals can write. */
function shortestFormulas(): Formula[] {
  const byLiterals: Formula[][] = range(MOST_LITERALS + 1).map(() => []);
  const known = new Set(['00000000', '11111111']);
  const add = (literals: number, text: string, output: (row: number) => number): void => {
    const table = ROWS.map(output);
    if (!known.has(table.join(''))) byLiterals[literals].push({ text, table });
    known.add(table.join(''));
  };
  const operand = ({ text }: Formula): string => (text.includes(' ') ? `(${text})` : text);

  for (const input of range(3)) {
    add(1, `x${input}`, (row) => inputsOf(row)[input]);
    add(1, `not x${input}`, (row) => 1 - inputsOf(row)[input]);
  }
  for (let literals = 2; literals <= MOST_LITERALS; literals++) {
    for (let onLeft = 1; onLeft <= literals / 2; onLeft++) {
      for (const left of byLiterals[onLeft]) {
        for (const right of byLiterals[literals - onLeft]) {
          add(
            literals,
            `${operand(left)} and ${operand(right)}`,
            (row) => left.table[row] & right.table[row],
          );
          add(literals, `${operand(left)} or ${operand(right)}`, (row) => left.table[row] | right.table[row]);
        }
      }
    }
  }
  return byLiterals.flat();
}

export const FORMULAS = shortestFormulas();
