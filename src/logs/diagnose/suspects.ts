/** What differs between the steps before a change and those after it. */
import { mean, range, ratio } from '../../core/math';
import { bucketed } from '../../core/lists';
import { criticalZ, sampleVariance } from '../../core/statistics';
import { merged, type Sample, type Trait } from './behaviours/traits';
import type { Change } from './changes';
import type { GroupFacts } from './facts';
import { readingOf, type Named, type Reading } from './measures';

export interface Suspect {
  behaviour: string;
  filter: string;
  also: string[];
  /** Its share of the rollouts. */
  before: number;
  after: number;
}

const MOST = 5;
const LEAST_CHANGE = 0.04;

export const isWithin = (step: number | undefined, [from, to]: [number, number]): boolean =>
  step! >= from && step! <= to;

/** The sample holds groups from the change's two windows. */
export function suspectsOf(
  { windows, before: was, after: is }: Change,
  read: Reading,
  { rollouts, traits }: Sample,
): Suspect[] {
  const groups = bucketed(rollouts.keys(), (own) => rollouts[own].group);
  const groupOf = new Int32Array(rollouts.length);
  groups.forEach((members, group) => members.forEach((own) => (groupOf[own] = group)));
  const sides = windows.map((window) =>
    range(groups.length).filter((group) => isWithin(rollouts[groups[group][0]].group.step, window)),
  );
  if (sides.some(({ length }) => length < 3)) return [];
  const values = rollouts.map(({ facts, group }) => Number(read(facts, group) ?? NaN));
  const known = values.filter((value) => !Number.isNaN(value));
  const [centre, spread] = [mean(known), Math.sqrt(sampleVariance(known))];
  const z = criticalZ(0.05 / Math.max(1, traits.length));

  const weigh = (trait: Trait): { trait: Trait; merit: number; before: number; after: number } | [] => {
    const shares = new Float64Array(groups.length);
    for (const own of trait.members) shares[groupOf[own]] += 1 / groups[groupOf[own]].length;
    const [earlier, later] = sides.map((side) => side.map((group) => shares[group]));
    const [before, after] = [mean(earlier), mean(later)];
    if (Math.abs(after - before) < LEAST_CHANGE) return [];
    if (
      Math.abs(after - before) <
      z * Math.sqrt(sampleVariance(earlier) / earlier.length + sampleVariance(later) / later.length)
    )
      return [];
    const theirs = trait.members.map((own) => values[own]).filter((value) => !Number.isNaN(value));
    const share = theirs.length / known.length;
    // The measure with the trait, less that without it.
    const effect = theirs.length === 0 ? 0 : ratio(mean(theirs) - centre, 1 - share);
    // What only restates the measure, as "passed" does a reward, explains nothing.
    const restates = Math.abs(effect) * Math.sqrt(share * (1 - share)) > 0.85 * spread;
    const explained = Math.min(1, (effect * (after - before)) / (is - was));
    // Cohen's h weighs a step from 0 far above the same step near a half.
    const h = Math.abs(
      2 * Math.asin(Math.sqrt(Math.min(1, after))) - 2 * Math.asin(Math.sqrt(Math.min(1, before))),
    );
    const isNew = Math.min(before, 1 - before) < 0.02;
    return {
      trait,
      before,
      after,
      merit:
        h *
        (explained < 0 ? 0.5 : 1 + explained) *
        (after > before ? 1 : 0.7) *
        (restates && !isNew ? 0.3 : 1),
    };
  };
  return merged(traits.flatMap(weigh), rollouts.length, MOST).map(
    ({ trait: { behaviour, filter }, also, before, after }) => ({ behaviour, filter, also, before, after }),
  );
}

export interface Locus {
  field: string;
  values: string[];
  /** The measure for those values, and for all the others. */
  inside: [number, number];
  outside: [number, number];
}

/** A field that belongs to the task, some of whose values have nearly all of the change. */
export function locusOf(
  { windows, before, after }: Change,
  read: Reading,
  groups: GroupFacts[],
  catalogue: Named[],
): Locus | undefined {
  const sides = windows.map((window) => groups.filter(({ step }) => isWithin(step, window)));
  const meanOf = (group: GroupFacts): number[] => {
    const own = group.rollouts.flatMap((rollout) => read(rollout, group) ?? []).map(Number);
    return own.length > 0 ? [mean(own)] : [];
  };
  for (const { name, values = [], isLogged } of catalogue) {
    const field = readingOf(name);
    const valueOf = (group: GroupFacts): unknown => field(group.rollouts[0], group);
    if (
      !isLogged ||
      values.length < 2 ||
      !sides
        .flat()
        .every((group) => group.rollouts.every((rollout) => field(rollout, group) === valueOf(group)))
    )
      continue;
    const shiftAmong = (chosen: unknown[]): { means: [number, number]; share: number; error: number } => {
      const [earlier, later] = sides.map((side) =>
        side.filter((group) => chosen.includes(valueOf(group))).flatMap(meanOf),
      );
      const error = Math.sqrt(
        sampleVariance(earlier) / earlier.length + sampleVariance(later) / later.length,
      );
      return {
        means: [mean(earlier), mean(later)],
        share: (mean(later) - mean(earlier)) / (after - before),
        error: error / Math.abs(after - before),
      };
    };
    const hit = values.filter((value) => shiftAmong([value]).share > 1);
    const [inside, outside] = [shiftAmong(hit), shiftAmong(values.filter((value) => !hit.includes(value)))];
    if (
      outside.share < 0.4 * inside.share &&
      inside.share - outside.share > 4 * Math.hypot(inside.error, outside.error)
    )
      return { field: name, values: hit.map(String), inside: inside.means, outside: outside.means };
  }
  return undefined;
}
