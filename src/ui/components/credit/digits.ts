/** How many digits a formula needs, so that its result can be checked by hand. */
import type { Expression } from '../../../algorithms/advantages/explanation';
import { fixed } from '../format';

const [FEWEST, MOST] = [3, 12];
const TOLERANCE = 0.002;

/** A tiny term, such as a flat group's scale of ε alone, must not read as 0. */
export function figureOf(value: number, digits: number): string {
  return value !== 0 && Math.abs(value) < 10 ** -digits
    ? value.toExponential(0).replace(/^-/, '−')
    : fixed(value, digits);
}

function valueOf(expression: Expression, read: (name: string) => number): number {
  if (typeof expression === 'string') return read(expression);
  const [a, b] = [valueOf(expression[0], read), valueOf(expression[2], read)];
  return { '+': a + b, '−': a - b, '×': a * b, '/': a / b }[expression[1]];
}

export function digitsFor(expression: Expression, values: Record<string, number>): number {
  const exact = valueOf(expression, (name) => values[name]);
  const shown = (digits: number): number =>
    valueOf(expression, (name) => Number(figureOf(values[name], digits).replace('−', '-')));
  let digits = FEWEST;
  while (digits < MOST && Math.abs(shown(digits) - exact) > TOLERANCE) digits++;
  return digits;
}
