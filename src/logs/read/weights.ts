/** Which weighted sum of some columns a trainer's own advantages came from. */
import { maximum, mean, range, sum } from '../../core/math';
import { sampleVariance } from '../../core/statistics';

export type Weights = Record<string, number>;

/** One group's scored rollouts. A column that is blank on a rollout counts as 0. */
export type Evidence = { values: Record<string, unknown>; advantage: number }[];

const TOLERANCE = 2e-3;

const valueOf = (values: Record<string, unknown>, name: string): number => Number(values[name] ?? 0);
export const dot = (a: number[], b: number[]): number => sum(a.map((value, at) => value * b[at]));

export function centred(values: number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

/** With each column standardised within the group, as TRL's `normalize_then_sum` does before it weighs them. */
export function standardised(group: Evidence): Evidence {
  const scaled = group.map(({ advantage }) => ({ advantage, values: {} as Record<string, unknown> }));
  for (const name of new Set(group.flatMap(({ values }) => Object.keys(values)))) {
    const places = [...group.keys()].filter((at) => typeof group[at].values[name] === 'number');
    const own = centred(places.map((at) => valueOf(group[at].values, name)));
    const spread = Math.sqrt(sampleVariance(own)) + 1e-4;
    places.forEach((place, at) => (scaled[place].values[name] = own[at] / spread));
  }
  return scaled;
}

/** Whether the advantages are the centred rewards over TRL's default scale, or over any scale. */
export function explains(groups: Evidence[], weights: Weights, anyScale: boolean): boolean {
  const terms = Object.entries(weights);
  return groups.every((group) => {
    const rewards = centred(
      group.map(({ values }) => sum(terms.map(([name, weight]) => weight * valueOf(values, name)))),
    );
    const [spread, loggedSpread] = [rewards, group.map(({ advantage }) => advantage)].map((own) =>
      Math.sqrt(sampleVariance(own)),
    );
    const scale = anyScale && spread > 1e-9 && loggedSpread > 0 ? spread / loggedSpread : spread + 1e-4;
    return group.every(({ advantage }, index) => Math.abs(rewards[index] / scale - advantage) < TOLERANCE);
  });
}

export function varies(groups: Evidence[], name: string): boolean {
  return groups.some((group) =>
    group.some(({ values }) => valueOf(values, name) !== valueOf(group[0].values, name)),
  );
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solved(matrix: number[][], right: number[]): number[] {
  const rows = matrix.map((row, index) => [...row, right[index]]);
  for (const pivot of rows.keys()) {
    rows[pivot] = rows[pivot].map((value) => value / rows[pivot][pivot]);
    for (const other of rows.keys())
      if (other !== pivot)
        rows[other] = rows[other].map((value, at) => value - rows[other][pivot] * rows[pivot][at]);
  }
  return rows.map((row) => row[matrix.length]);
}

/**
 * Each group has its own scale, so the weights w are those for which the centred rewards Xw point along the advantages a:
 * the least |Xw − (Xw · a) a / |a|²|² for a fixed Xw · a. A common factor cannot be known, so the largest weight is 1.
 */
export function fitWeights(groups: Evidence[], candidates: string[]): Weights | undefined {
  const names = candidates.filter((name) => varies(groups, name));
  // With no rollouts to spare, any advantages could be fitted.
  if (names.length < 2 || sum(groups.map(({ length }) => Math.max(0, length - 2))) < names.length)
    return undefined;
  const matrix = names.map(() => names.map(() => 0));
  const along = names.map(() => 0);
  for (const group of groups) {
    const advantages = group.map(({ advantage }) => advantage);
    const columns = names.map((name) => centred(group.map(({ values }) => valueOf(values, name))));
    const shadows = columns.map(
      (column) => dot(column, advantages) / (Math.sqrt(dot(advantages, advantages)) || 1),
    );
    for (const i of names.keys()) {
      along[i] += shadows[i];
      for (const j of names.keys()) matrix[i][j] += dot(columns[i], columns[j]) - shadows[i] * shadows[j];
    }
  }
  for (const i of names.keys()) matrix[i][i] += 1e-10 * (matrix[i][i] + 1);
  const raw = solved(matrix, along);
  const largest = maximum(raw.map(Math.abs));
  // The roundest that will do.
  return range(5)
    .map((digits) =>
      names.map(
        (name, at) =>
          [
            name,
            Math.abs(raw[at]) < 1e-6 * largest ? 0 : Number((raw[at] / largest).toPrecision(digits + 2)),
          ] as const,
      ),
    )
    .map((terms) => Object.fromEntries(terms.filter(([, weight]) => weight !== 0)))
    .find((weights) => explains(groups, weights, true));
}

export function weightsText(weights: Weights): string {
  return Object.entries(weights)
    .map(([name, weight]) => `${weight} × ${name}`)
    .join(' + ');
}
