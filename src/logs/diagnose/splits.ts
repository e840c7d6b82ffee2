/** One measure over the steps, split by another. */
import { bestFirst, bucketed } from '../../core/lists';
import { quantile } from '../../core/statistics';
import type { GroupFacts } from './facts';
import { figure } from './finding';
import { readingOf, seriesOf, type Point, type Reading } from './measures';

const MOST_LINES = 6;
export const MOST_POINTS = 30;
const OTHERS = 'all others';

/** Names a value's line. Many numbers are cut at their quartiles, and of many names the commonest are kept. */
function namerOf(values: NonNullable<ReturnType<Reading>>[]): (value: unknown) => string {
  const kinds = bucketed(values, (value) => value);
  if (kinds.length <= MOST_LINES) return String;
  if (values.every((value) => typeof value === 'number')) {
    const cuts = [0.25, 0.5, 0.75].map((share) => quantile(values, share));
    return (value) => {
      const cut = cuts.find((own) => (value as number) <= own);
      const below = cuts.findLast((own) => (value as number) > own);
      return [below !== undefined && `over ${figure(below)}`, cut !== undefined && `up to ${figure(cut)}`]
        .filter(Boolean)
        .join(', ');
    };
  }
  const common = new Set<unknown>(
    bestFirst(kinds, ({ length }) => length)
      .slice(0, MOST_LINES - 1)
      .map(([value]) => value),
  );
  return (value) => (common.has(value) ? String(value) : OTHERS);
}

/** A split leaves few rollouts to a step, so in a long run neighbouring steps count as the first of them. */
function pooled(groups: GroupFacts[]): GroupFacts[] {
  const steps = [...new Set(groups.flatMap(({ step }) => step ?? []))].sort((a, b) => a - b);
  const width = Math.ceil(steps.length / MOST_POINTS);
  const firsts = new Map(steps.map((step, at) => [step, steps[at - (at % width)]]));
  return groups.map((group) => ({ ...group, step: firsts.get(group.step!) }));
}

/** A log with no steps counts as step 0. */
export function splitSeries(
  given: GroupFacts[],
  measure: string,
  by?: string,
): { name: string; points: Point[] }[] {
  const groups = given.some(({ step }) => step !== undefined)
    ? given
    : given.map((group) => ({ ...group, step: 0 }));
  const read = readingOf(measure);
  if (!by) return [{ name: measure, points: seriesOf(groups, read).points }];
  const split = readingOf(by);
  const values = groups.flatMap((group) => group.rollouts.flatMap((rollout) => split(rollout, group) ?? []));
  const stretches = pooled(groups);
  const nameOf = namerOf(values);
  const names = [...new Set(values.map(nameOf))].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return names.map((name) => ({
    name: `${by}: ${name}`,
    points: seriesOf(stretches, (rollout, group) => {
      const value = split(rollout, group);
      return value !== undefined && nameOf(value) === name ? read(rollout, group) : undefined;
    }).points,
  }));
}
