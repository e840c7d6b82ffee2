import { mean, range, sum } from '../../core/math';
import type { Inquiry } from '../inquiry/game';
import { inputsOf, type Formula } from './formulas';

export interface CircuitsTask {
  pool: Formula[];
  /** Each hidden circuit's index in the pool. */
  hidden: number[];
}

export interface CircuitsGiven {
  pool: Formula[];
  circuits: number;
}

export interface Probe {
  circuit: number;
  row: number;
}
export type ProbeResult = Probe & { output: number };

export interface CircuitsPicture {
  formulas: string[];
  hidden: number[];
  /** For each circuit, the pool indices that fit every reply. */
  survivors: number[][];
}

export const LABELS = 'ABCDEF';

export function writeProbe({ circuit, row }: Probe): string {
  return `${LABELS[circuit]}(${inputsOf(row).join(', ')})`;
}

export function probesOf(circuits: number): Probe[] {
  return range(8 * circuits).map((index) => ({ circuit: index >> 3, row: index & 7 }));
}

function readProbe(body: string, circuits: number): Probe | undefined {
  const match = /^([A-F])\(\s*([01])\s*,\s*([01])\s*,\s*([01])\s*\)$/.exec(body);
  if (!match || LABELS.indexOf(match[1]) >= circuits) return undefined;
  return { circuit: LABELS.indexOf(match[1]), row: parseInt(match[2] + match[3] + match[4], 2) };
}

export function circuitsInquiry({
  pool,
  hidden,
}: CircuitsTask): Inquiry<CircuitsGiven, ProbeResult, CircuitsPicture> {
  const survivors = hidden.map(() => range(pool.length));
  return {
    given: { pool, circuits: hidden.length },
    ask(body) {
      const probe = readProbe(body, hidden.length);
      if (!probe) return { feedback: 'invalid', signals: { stalled: true } };
      const { circuit, row } = probe;
      const output = pool[hidden[circuit]].table[row];
      const before = survivors[circuit];
      survivors[circuit] = before.filter((index) => pool[index].table[row] === output);
      return {
        feedback: { circuit, row, output },
        signals: { stalled: survivors[circuit].length === before.length },
      };
    },
    /** The share of circuits named by a formula with the same truth table. */
    score(body) {
      const named = body
        .split(',')
        .map((part) => (/^\s*\d+\s*$/.test(part) ? pool[Number(part) - 1] : undefined));
      if (named.length !== hidden.length || named.includes(undefined)) return undefined;
      const matches = (truth: number, circuit: number): number =>
        Number(pool[truth].table.every((output, row) => output === named[circuit]!.table[row]));
      return mean(hidden.map(matches));
    },
    measure: () => sum(survivors.map((indices) => indices.length)),
    picture: () => ({ formulas: pool.map(({ text }) => text), hidden, survivors: [...survivors] }),
  };
}
