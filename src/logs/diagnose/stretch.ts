/** The steps in which something happens far more often than in the rest of the run. */
import { bestFirst, bucketed } from '../../core/lists';
import { sum } from '../../core/math';
import { surprise, type Count } from './chance';
import type { GroupFacts } from './facts';

/** How far from the run's own share towards 1 a step's share must be, to count towards a stretch. Each is tried. */
const LEVELS = [0.05, 0.2, 0.5, 0.8];
/** Beyond what trying every stretch costs: chance passes it less than once in 400 runs. */
const MARGIN = 6;

/** The groups of each step, in order of step. */
export function byStep(groups: GroupFacts[]): GroupFacts[][] {
  return bucketed(
    groups.filter(({ step }) => step !== undefined),
    ({ step }) => step,
  ).sort((a, b) => a[0].step! - b[0].step!);
}

/** The run of values with the largest sum, as its first index and one past its last. */
function heaviestRun(values: number[]): [number, number] {
  let [best, from, total] = [{ total: 0, run: [0, 0] as [number, number] }, 0, 0];
  values.forEach((value, at) => {
    if (total <= 0) [from, total] = [at, 0];
    total += value;
    if (total > best.total) best = { total, run: [from, at + 1] };
  });
  return best.run;
}

const totalOf = (counts: Count[]): Count => ({
  hits: sum(counts.map(({ hits }) => hits)),
  size: sum(counts.map(({ size }) => size)),
});

/** `shareOf` says how much of a group shows it, from 0 to 1. The group is the unit, as its rollouts go together. */
export function stretchOf(
  steps: GroupFacts[][],
  shareOf: (group: GroupFacts) => number,
): { inside: GroupFacts[]; earlier: GroupFacts[] } | undefined {
  const counts = steps.map((groups) => ({ hits: sum(groups.map(shareOf)), size: groups.length }));
  const whole = totalOf(counts);
  const usual = whole.hits / whole.size;
  const surpriseOf = (run: [number, number]): number => surprise(totalOf(counts.slice(...run)), whole);
  const [run] = bestFirst(
    LEVELS.map((level) =>
      heaviestRun(counts.map(({ hits, size }) => hits - size * (usual + level * (1 - usual)))),
    ),
    surpriseOf,
  );
  if (steps.length < 2 || surpriseOf(run) < Math.log(steps.length ** 2 / 2) + MARGIN) return undefined;
  return { inside: steps.slice(...run).flat(), earlier: steps.slice(0, run[0]).flat() };
}
