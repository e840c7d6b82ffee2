/** Forks rollouts and runs the scorecard's trials. Several of these share a job. */
import { InputError } from '../../core/errors';
import { turnsOf } from '../../core/rollout';
import { Arena } from '../../training/rollouts/arena';
import type { Setup } from '../../training/rollouts/spec';
import type { Sample } from '../../training/run';
import type { TrueReward, Trial, TrueCredit } from '../../analysis/truth/measures';
import { Forker, loadObjective } from '../../analysis/truth/trueCredit';
import { registry } from '../registry';

export interface Subject {
  setup: Setup;
  objective: TrueReward;
  origin: NonNullable<Sample['origin']>;
  /** The turns in each rollout that the page shows. */
  lengths: number[];
}

let subject: Subject;
let objective: Arena;
let forker: Forker;
let arena: Arena | undefined;

export async function load(given: Subject): Promise<void> {
  subject = given;
  objective = await loadObjective(subject.setup, subject.objective, registry);
  forker = await Forker.replay(objective, subject.origin.spec, subject.origin.networks);
  if (forker.played.map((rollout) => turnsOf(rollout).length).join() !== subject.lengths.join())
    throw new InputError(
      'This group no longer replays as it was recorded, so it cannot be forked. Train the run again.',
    );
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

/** The small policy's forks need no tfjs, so it loads here. */
export async function trial(number: number): Promise<Trial> {
  const [{ someBackend }, { runTrial }] = await Promise.all([
    import('../backend'),
    import('../../analysis/truth/trial'),
  ]);
  await someBackend();
  arena ??= await Arena.load(subject.setup, { registry });
  return runTrial({ arena, objective, ...subject.origin }, number);
}
