import { plural, whole } from '../../core/format';
import { maximum, minimum } from '../../core/math';
import type { GroupFacts, RolloutFacts } from './facts';

export const SEVERITIES = ['problem', 'warning', 'note'] as const;

/** Above float32's rounding, and below the 3e-4 that separates verl's scaling from TRL's. */
export const SAME_WITHIN = 2e-5;

export interface Finding {
  kind: string;
  severity: (typeof SEVERITIES)[number];
  title: string;
  /** What was seen, and what that does to learning. In a diagnosis it ends with the action. */
  detail: string;
  /** What to do about it, as one sentence that stands alone. */
  action?: string;
  /** The kind of the finding of which this is a symptom. */
  follows?: string;
  /** The log's fields that are part of the proof. */
  fields?: string[];
  /** The rollouts behind it, as [group, rollout] indices. The most telling come first. */
  rollouts: [number, number][];
  /** The steps for which it holds, if not for all. */
  steps?: [number, number];
  /** Of a `logged` finding: the simplest explanation of the trainer's own advantages. */
  cause?: string;
  /** What would reproduce them: settings under `credit`, or the weights of fields. */
  credit?: Record<string, string | number | boolean>;
  weights?: Record<string, number>;
  /** A public report of the same fault. */
  report?: string;
  /** A filter that finds what it is about. */
  filter?: string;
}

export function where(
  groups: GroupFacts[],
  test: (rollout: RolloutFacts, group: GroupFacts) => boolean,
): Finding['rollouts'] {
  const found: Finding['rollouts'] = [];
  for (const group of groups)
    group.rollouts.forEach((rollout, place) => test(rollout, group) && found.push([group.index, place]));
  return found;
}

/** The first and the last step of some groups, if they have steps. */
export function spanOf(groups: Pick<GroupFacts, 'step'>[]): Finding['steps'] {
  const steps = groups.flatMap(({ step }) => step ?? []);
  return steps.length > 0 ? [minimum(steps), maximum(steps)] : undefined;
}

export function stepsText([first, last]: [number, number]): string {
  return first === last ? `step ${first}` : `steps ${first}–${last}`;
}

export const inSteps = (steps: [number, number]): string => `in ${stepsText(steps)}`;

/** The finding, said of these groups' steps. */
export function during<Found extends Pick<Finding, 'title' | 'steps'>>(
  found: Found,
  groups: Pick<GroupFacts, 'step'>[],
): Found {
  const steps = spanOf(groups);
  return steps && !found.steps ? { ...found, title: `${found.title} ${inSteps(steps)}`, steps } : found;
}

export function outOf(count: number, all: number, noun: string): string {
  return `${whole(count)} of ${plural(all, noun)}`;
}

export function figure(value: number): string {
  return `${Number(value.toPrecision(3))}`.replace(/^-/, '−');
}

export function percent(share: number): string {
  return `${share > 0 && share < 0.01 ? (100 * share).toFixed(1) : Math.round(100 * share)}%`;
}

export function gravestFirst<Found extends Pick<Finding, 'severity'>>(findings: Found[]): Found[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
