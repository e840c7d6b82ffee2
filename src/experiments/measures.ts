import { medianRollouts, rewardAt, rolloutsToTarget, USUAL_TARGET } from './race';
import { metricTitle, whole } from '../core/format';
import { mean } from '../core/math';
import type { Evaluation } from '../training/evaluate';
import { EXPECTED_REWARD } from '../rollouts/tally';
import type { Run, UpdateMetrics } from '../training/run';
import type { Scale } from './verdict';

export type MetricOf = (metrics: UpdateMetrics) => number | undefined;

/** Something to compare runs by: a curve over training, and one number per finished run. */
export interface Measure {
  title: string;
  curve: MetricOf;
  score(run: Run): number | undefined;
  /** Where the score comes from. */
  scope: string;
  digits: number;
  /** A rate runs from 0 to 1, unless the runs show otherwise. */
  scale: Scale;
  /** What its chart covers at least. */
  range?: [number, number];
}

function heldOut(
  title: string,
  read: (
    scores: Pick<Evaluation, 'reward' | 'turns' | 'successByPosition' | 'metrics'>,
  ) => number | undefined,
): Measure {
  return {
    title,
    curve: read,
    score: ({ after }) => after && read(after),
    scope: 'in the evaluation after training',
    digits: 3,
    scale: 'rate',
  };
}

export function overTraining(title: string, curve: MetricOf, scale: Scale = 'rate'): Measure {
  const score = ({ after, history }: Run): number | undefined =>
    after && mean(history.map((metrics) => curve(metrics) ?? 0));
  return { title, curve, score, scope: 'mean over training', scale, digits: scale === 'fine' ? 4 : 3 };
}

const COUNTS = ['searches', 'validEntities', 'goldCount'];

export function taskMeasure(name: string): Measure {
  return {
    ...heldOut(metricTitle(name), ({ metrics }) => metrics[name]),
    scale: COUNTS.includes(name) ? 'amount' : 'rate',
  };
}

export const REWARD = { ...heldOut('Reward', ({ reward }) => reward), curve: rewardAt };
export const TURNS: Measure = {
  ...heldOut('Turns per task', ({ turns }) => turns),
  digits: 2,
  scale: 'amount',
};
export const LAST_POSITION = heldOut('Success on the last task', ({ successByPosition }) =>
  successByPosition?.at(-1),
);
export const MEAN_ADVANTAGE = overTraining(
  'Mean advantage',
  (metrics) => metrics.reweightedMeanAdvantage,
  'fine',
);
export const FLAT_GROUPS = overTraining('Share of flat groups', (metrics) => metrics.flatShare);
export const CUT_ROLLOUTS = overTraining('Share of rollouts cut', (metrics) => metrics.truncatedShare);
export const GRADIENT_NORM = overTraining(
  'Gradient norm',
  (metrics) => metrics.optimisation?.gradientNorm,
  'amount',
);
export const TOKENS: Measure = {
  title: 'Tokens spent',
  scale: 'amount',
  curve: ({ decisions }) => decisions,
  score: ({ after, history }) => after && (history.at(-1)?.decisions ?? 0),
  scope: 'in all of training',
  digits: 0,
};

export const TO_TARGET = 'Rollouts to a target';

function toTarget(target: number): Measure {
  return {
    title: TO_TARGET,
    scale: 'amount',
    curve: rewardAt,
    score: (run) => run.after && (rolloutsToTarget(run, target) ?? undefined),
    scope: `until the reward was ${target}, forks and dropped rollouts included`,
    digits: 0,
  };
}

/** What stands for a variant's score if a finished run never reached the target. A mean of the others would flatter it. */
export function shortfallOf(runs: Run[], { title, score }: Measure): string | undefined {
  const spent = runs.filter((run) => run.after).map((run) => score(run) ?? null);
  if (title !== TO_TARGET || !spent.includes(null)) return undefined;
  const median = medianRollouts(spent);
  const reached = spent.filter((rollouts) => rollouts !== null).length;
  return `${median === null ? 'not reached' : `median ${whole(median)}`} (${reached} of ${spent.length} got there)`;
}

export function measuresFor(runs: Run[], target = USUAL_TARGET): Measure[] {
  const ownNames = new Set(runs.flatMap(({ history }) => Object.keys(history[0]?.metrics ?? {})));
  return [
    REWARD,
    toTarget(target),
    ...(runs.every(({ config }) => config.sequence.tasks > 1) ? [LAST_POSITION] : []),
    ...[...ownNames].filter((name) => name !== EXPECTED_REWARD).map(taskMeasure),
    TURNS,
    TOKENS,
    MEAN_ADVANTAGE,
    FLAT_GROUPS,
    CUT_ROLLOUTS,
    GRADIENT_NORM,
  ];
}
