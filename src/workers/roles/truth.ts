/** Forks rollouts and runs the scorecard's trials. Several of these share a job. */
import type { Rollout } from '../../core/rollout';
import { Runner } from '../../rollouts/runner';
import type { Setup } from '../../rollouts/spec';
import type { Sample } from '../../training/run';
import type { TrueReward, TrueCredit } from '../../experiments/truth/measures';
import type { Trial } from '../../experiments/truth/scorecard';
import type { TrialSetup } from '../../experiments/truth/trial';
import type { Config } from '../../training/config/schema';
import { Forker, loadObjective } from '../../experiments/truth/trueCredit';
import { registry } from '../registry';

export interface Subject {
  setup: Setup;
  objective: TrueReward;
  origin: NonNullable<Sample['origin']>;
  /** As the page shows them. Forks replay these. */
  rollouts: Rollout[];
}

let subject: Subject;
let objective: Runner;
let forker: Forker;
let runner: Runner | undefined;

export async function load(given: Subject): Promise<void> {
  subject = given;
  runner = undefined;
  objective = await loadObjective(subject.setup, subject.objective, registry);
  forker = await Forker.of(objective, subject.origin.spec, subject.origin.networks, subject.rollouts);
}

export function measure(rollout: number, turn: number, forks: number): Promise<TrueCredit> {
  return forker.measure(rollout, turn, forks);
}

export function measureToken(
  rollout: number,
  turn: number,
  token: number,
  forks: number,
): Promise<TrueCredit> {
  return forker.measureToken(rollout, turn, token, forks);
}

/** The small policy's forks need no tfjs, so it loads only for what follows. */
async function withBackend<Module>(loading: Promise<Module>): Promise<Module> {
  await (await import('../backend')).someBackend();
  return loading;
}

async function trialSetup(): Promise<TrialSetup> {
  runner ??= await Runner.load(subject.setup, { registry });
  return { runner, objective, ...subject.origin };
}

export async function trial(number: number, estimators: string[]): Promise<Trial> {
  return (await withBackend(import('../../experiments/truth/trial'))).runTrial(
    await trialSetup(),
    number,
    estimators,
  );
}

/** One more estimator on the first so many trials of a subject. It needs no `load`, so calls may overlap. */
export async function rescore(
  { setup, objective: reward, origin }: Subject,
  trials: number,
  estimator: string,
): Promise<Trial['scored'][]> {
  const { rescoreTrial } = await withBackend(import('../../experiments/truth/trial'));
  const own = {
    runner: await Runner.load(setup, { registry }),
    objective: await loadObjective(setup, reward, registry),
    ...origin,
  };
  const scored: Trial['scored'][] = [];
  while (scored.length < trials) scored.push(await rescoreTrial(own, scored.length, [estimator]));
  return scored;
}

export async function race(config: Config, target: number): Promise<number | null> {
  const { trainToOutcome } = await withBackend(import('../../experiments/outcome'));
  return (await trainToOutcome({ ...subject.setup, config }, target, true, registry)).rolloutsToTarget;
}
