/** What means by step can show: curves, and where they change. Nothing about groups can be told from them. */
import { bestFirst } from '../../core/lists';
import { maximum, minimum } from '../../core/math';
import { sampleVariance } from '../../core/statistics';
import { changesIn, type Change } from '../diagnose/changes';
import { figure, gravestFirst, type Finding } from '../diagnose/finding';
import type { Curve, Means } from '../read/means';

export interface MeansInsight extends Means {
  steps: number[];
  changes: Change[];
  findings: Finding[];
  /** By trainer, the lines that make it log its rollouts. */
  recipes: { trainer: string; lines: string }[];
}

export const ONLY_MEANS =
  'This log has means by step, and no rollouts. It shows when something changed, but not which groups, replies or behaviours did. For those, have the trainer log its rollouts, and open that folder.';

/** Each with the names that only its trainer logs. */
const RECIPES: [trainer: string, lines: string, marks?: RegExp][] = [
  [
    'TRL',
    `GRPOConfig(..., log_completions=True)  # writes OUTPUT_DIR/completions

# Or, with the groups, the reward's weights and each token:
from credit_lab.trl import RolloutCallback
trainer.add_callback(RolloutCallback(trainer, "rollouts"))`,
    /reward_std|completions?[/_](mean_)?length/,
  ],
  ['verl', 'trainer.rollout_data_dir=rollouts', /critic\/(score|rewards)\//],
  ['AReaL', 'rollout.dump_to_file=true', /ppo_actor\//],
  [
    'Any trainer',
    `from credit_lab import Recorder
recorder = Recorder("rollouts")
# For each rollout:
recorder.record(step=step, group=task_id, reward=reward, turns=[{"observation": prompt, "action": reply}])`,
  ],
];

/** Measures of a run's health. The others, such as the learning rate or the time taken, are only drawn. */
const WATCHED = /reward|score|return|acc|success|length|_len|(^|[^a-z])kl|entropy|clip|grad_?norm|loss/i;
const EXTREME = /(^|[^a-z])(min|max)([^a-z]|$)/i;
const MOST_WATCHED = 40;
/** Changes this many points apart are taken for one event. */
const SAME_TIME = 3;
const MOST_EVENTS = 5;

const finiteOf = ({ points }: Curve): Curve['points'] => points.filter(([, value]) => Number.isFinite(value));

function changesOf(curve: Curve, isReward: boolean): Change[] {
  const points = finiteOf(curve).map(([step, value]) => ({ step, value, count: 1, groups: 1 }));
  const values = points.map(({ value }) => value);
  const spread = maximum(values) > minimum(values) ? Math.sqrt(sampleVariance(values)) : 0;
  return changesIn(curve.name, { points, spread }, isReward ? -1 : 0);
}

const movementOf = ({ before, after }: Change): string =>
  `${after < before ? 'falls' : 'rises'} from ${figure(before)} to ${figure(after)}`;

function findingOf([change, ...others]: Change[], reward?: string): Finding {
  const { measure, step, until, isBad, before, after, windows } = change;
  const isGrave = before - after >= Math.abs(before) / 3;
  const alongside = others.slice(0, 4).map((other) => `${other.measure} ${movementOf(other)}`);
  return {
    kind: 'change',
    severity: !isBad ? 'note' : isGrave ? 'problem' : 'warning',
    title: `${measure === reward ? 'Reward' : measure} ${movementOf(change)} ${until === undefined ? `at step ${step}` : `over steps ${step}–${until}`}`,
    detail: `That is steps ${windows[0].join('–')} against ${windows[1].join('–')}.${alongside.length > 0 ? ` At the same time, ${alongside.join('; ')}.` : ''}`,
    rollouts: [],
    steps: [windows[0][0], windows[1][1]],
  };
}

/** Evaluation and single reward functions may log NaN for what they skip, so only these count. */
function brokenIn(curves: Curve[], reward?: string): Finding[] {
  const broken = curves.flatMap(({ name, points }) => {
    const steps = points.filter(([, value]) => !Number.isFinite(value)).map(([step]) => step);
    const matters = name === reward || /(^|[/ ])(loss|grad_norm|kl)$/.test(name);
    return matters && steps.length > 0 ? [{ name, steps, of: points.length }] : [];
  });
  if (broken.length === 0) return [];
  const [first] = bestFirst(broken, ({ steps }) => -steps[0]);
  return [
    {
      kind: 'not-finite',
      severity: first.steps.length > first.of / 20 ? 'problem' : 'warning',
      title: `${first.name} is NaN or infinite, first at step ${first.steps[0]}`,
      detail: `That holds for ${broken.map(({ name, steps, of }) => `${name} at ${steps.length} of ${of} steps`).join(', and ')}.`,
      rollouts: [],
    },
  ];
}

export function insightOfMeans({ curves: all, reward }: Means): MeansInsight {
  const isWatched = ({ name }: Curve): boolean =>
    name === reward || (WATCHED.test(name) && !EXTREME.test(name));
  const curves = bestFirst(all, (curve) => Number(isWatched(curve)));
  const steps = [...new Set(curves.flatMap(({ points }) => points.map(([step]) => step)))].sort(
    (a, b) => a - b,
  );
  const changes = curves
    .filter(isWatched)
    .slice(0, MOST_WATCHED)
    .flatMap((curve) => changesOf(curve, curve.name === reward));
  const events: Change[][] = [];
  for (const change of bestFirst(changes, ({ measure, size }) => (measure === reward ? 100 : 0) + size)) {
    const isNear = ([first]: Change[]): boolean =>
      first.measure !== change.measure &&
      Math.abs(steps.indexOf(first.step) - steps.indexOf(change.step)) <= SAME_TIME;
    (events.find(isNear) ?? (events[events.length] = [])).push(change);
  }
  const known = RECIPES.filter(([, , marks]) => curves.some(({ name }) => marks?.test(name)));
  return {
    curves,
    reward,
    steps,
    changes,
    findings: gravestFirst([
      ...brokenIn(curves, reward),
      ...events.slice(0, MOST_EVENTS).map((event) => findingOf(event, reward)),
    ]),
    recipes: (known.length > 0 ? known : RECIPES).map(([trainer, lines]) => ({ trainer, lines })),
  };
}

const NO_CHANGE = 'No curve changes abruptly, and the reward does not fall.';

/** What to say where there is no finding. */
export function verdictOf({ steps, reward }: MeansInsight): string {
  if (steps.length < 6) return 'There are too few steps to tell a change from noise.';
  return reward === undefined ? 'No curve changes abruptly. None is named like a reward.' : NO_CHANGE;
}
