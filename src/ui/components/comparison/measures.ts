import { rewardAt, rolloutsToTarget, USUAL_TARGET } from '../../../experiments/race';
import { mean } from '../../../core/math';
import { interval, type Interval } from '../../../core/statistics';
import { EXPECTED_REWARD } from '../../../rollouts/tally';
import { rolloutsSpent, type Run } from '../../../training/run';
import { metricTitle, percent } from '../format';
import type { MetricOf } from './curves';

/** Something to compare runs by: a curve over training, and one number per finished run. */
export interface Measure {
  title: string;
  curve: MetricOf;
  score(run: Run): number | undefined;
  /** Where the score comes from. */
  scope: string;
  digits: number;
  /** It runs from 0 to 1, unless the runs show otherwise. */
  isShare?: boolean;
  /** What its chart covers at least. */
  range?: [number, number];
}

function heldOut(
  title: string,
  read: (scores: {
    reward: number;
    turns: number;
    successByPosition?: number[];
    metrics: Record<string, number>;
  }) => number | undefined,
): Measure {
  return {
    title,
    curve: read,
    score: ({ after }) => after && read(after),
    scope: 'in the evaluation after training',
    digits: 3,
    isShare: true,
  };
}

export function overTraining(title: string, curve: MetricOf, digits = 3): Measure {
  const score = ({ after, history }: Run): number | undefined =>
    after && mean(history.map((metrics) => curve(metrics) ?? 0));
  return { title, curve, score, scope: 'mean over training', digits };
}

const COUNTS = ['searches', 'validEntities', 'goldCount'];

export function taskMeasure(name: string): Measure {
  return { ...heldOut(metricTitle(name), ({ metrics }) => metrics[name]), isShare: !COUNTS.includes(name) };
}

export const REWARD = { ...heldOut('Reward', ({ reward }) => reward), curve: rewardAt };
export const TURNS = { ...heldOut('Turns per task', ({ turns }) => turns), digits: 2, isShare: false };
export const LAST_POSITION = heldOut('Success on the last task', ({ successByPosition }) =>
  successByPosition?.at(-1),
);
export const MEAN_ADVANTAGE = overTraining('Mean advantage', (metrics) => metrics.reweightedMeanAdvantage, 4);
export const FLAT_GROUPS = {
  ...overTraining('Share of flat groups', (metrics) => metrics.flatShare),
  isShare: true,
};
export const CUT_ROLLOUTS = {
  ...overTraining('Share of rollouts cut', (metrics) => metrics.truncatedShare),
  isShare: true,
};
export const GRADIENT_NORM = overTraining('Gradient norm', (metrics) => metrics.optimisation?.gradientNorm);
export const DECISIONS: Measure = {
  title: 'Decisions spent',
  curve: ({ decisions }) => decisions,
  score: ({ after, checkpoint }) => after && checkpoint?.decisions,
  scope: 'in all of training',
  digits: 0,
};

export const TO_TARGET = 'Rollouts to a target';

function toTarget(target: number): Measure {
  return {
    title: TO_TARGET,
    curve: rewardAt,
    score: (run) =>
      run.after && (rolloutsToTarget(run, target) ?? rolloutsSpent(run.config, run.checkpoint!)),
    scope: `until the reward was ${target}, forks and dropped rollouts included. A run that never got there counts with all that it spent`,
    digits: 0,
  };
}

export function measuresFor(runs: Run[], target = USUAL_TARGET): Measure[] {
  const ownNames = new Set(runs.flatMap(({ history }) => Object.keys(history[0]?.metrics ?? {})));
  return [
    REWARD,
    toTarget(target),
    ...(runs.every(({ config }) => config.sequence.tasks > 1) ? [LAST_POSITION] : []),
    ...[...ownNames].filter((name) => name !== EXPECTED_REWARD).map(taskMeasure),
    TURNS,
    DECISIONS,
    MEAN_ADVANTAGE,
    FLAT_GROUPS,
    CUT_ROLLOUTS,
    GRADIENT_NORM,
  ];
}

export function scoreOverSeeds(runs: Run[], { score }: Measure): Interval | undefined {
  const scores = runs.flatMap((run) => score(run) ?? []);
  return scores.length > 0 ? interval(scores) : undefined;
}

export type Verdict = 'higher' | 'lower' | 'within noise' | 'too small to matter' | 'too few seeds';

const SIZE_OF_SHARE = 0.03;
const SIZE_OF_OTHER = 0.1;

/** The least difference that matters, in words. */
export function sizeThatMatters({ isShare }: Measure): string {
  return isShare ? String(SIZE_OF_SHARE) : `${percent(SIZE_OF_OTHER)} of the first variant's score`;
}

/** Seed by seed, over the seeds that both have finished. It counts if its 95% interval leaves out 0 and it is large enough to matter. */
export function pairedDifference(
  runs: Run[],
  reference: Run[],
  measure: Measure,
): (Interval & { verdict: Verdict }) | undefined {
  const { score, isShare } = measure;
  const differences = runs.flatMap((run, seed) => {
    const [own, other] = [score(run), score(reference[seed])];
    return own === undefined || other === undefined ? [] : own - other;
  });
  if (differences.length === 0) return undefined;
  const difference = interval(differences);
  if (difference.margin === null) return { ...difference, verdict: 'too few seeds' };
  const gap = Math.abs(difference.mean);
  if (gap <= difference.margin) return { ...difference, verdict: 'within noise' };
  const size = isShare ? SIZE_OF_SHARE : SIZE_OF_OTHER * Math.abs(scoreOverSeeds(reference, measure)!.mean);
  if (gap < size) return { ...difference, verdict: 'too small to matter' };
  return { ...difference, verdict: difference.mean > 0 ? 'higher' : 'lower' };
}
