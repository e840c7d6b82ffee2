/** Drives the learner for the run on the page. Worker messages pace it, so it goes on in a hidden tab. */
import { isError, LoadFailed, messageOf } from '../../../core/errors';
import type { Position } from '../../../training/checkpoint';
import { isOver } from '../../../training/length';
import { withProgress, type Run } from '../../../training/run';
import { Trainer, type Learner, type TrainerOptions } from '../../../workers/trainer';
import { chosenBackend, useMeasurements } from '../automatic';
import { notify } from '../notices';
import { usePreferences } from '../preferences';
import { updateRun, useLab } from './store';

/** Updates reach the page in bunches this many milliseconds apart, each with one sampled group and a checkpoint. */
const REDRAW_EVERY = 300;

let trainer: Trainer | undefined;
let driving: { generation: number; trainer: Trainer } | undefined;

/** The automatic choice depends on the work, so another run may need another trainer. */
function wantedOptions(): TrainerOptions {
  return { ...chosenBackend(useLab.getState().run.config), workers: usePreferences.getState().workers };
}

function closeIfUnwanted(): boolean {
  const { backend, workers } = wantedOptions();
  if (!trainer || (trainer.options.backend === backend && trainer.options.workers === workers)) return false;
  trainer.close();
  trainer = driving = undefined;
  useLab.setState({ backend: undefined, failure: undefined, evaluating: false });
  return true;
}

function startTrainer(): Trainer {
  return new Trainer({
    ...wantedOptions(),
    onBackend: (started) => useLab.setState({ backend: started }),
    onNotice: (text) => notify({ topic: 'device', text, tone: 'warning' }),
  });
}

function wantsUpdate(at: Position): boolean {
  const { target, run } = useLab.getState();
  return at.update < (target ?? 0) && !isOver(run.config, at);
}

/** A running mean, so that the time left does not jump about. */
function noteUpdateTime(latest: number): void {
  useLab.setState(({ updateTime = latest }) => ({ updateTime: 0.7 * updateTime + 0.3 * latest }));
}

/** Brings the run to where the controls want it: a base policy, then updates, then the evaluation. */
export async function drive(): Promise<void> {
  const { generation, run: start } = useLab.getState();
  if (start.player || start.adapter || driving?.generation === generation) return;
  closeIfUnwanted();
  const job = (driving = { generation, trainer: (trainer ??= startTrainer()) });
  const isCurrent = (): boolean => driving === job && useLab.getState().generation === generation;
  /** Jobs queue up, so one may be out of date by the time that it ends. */
  const stillWanted = async <Result>(work: Promise<Result>): Promise<Result> => {
    const result = await work;
    if (!isCurrent()) throw new Error('Another run took its place.');
    return result;
  };
  const setup = (): Run => useLab.getState().run;

  try {
    let checkpoint =
      start.checkpoint ??
      (await stillWanted(
        job.trainer.run(setup(), async (learner) => (isCurrent() ? learner.initial() : undefined)),
      ))!;
    const ask = <Result>(work: (learner: Learner) => Promise<Result>): Promise<Result> =>
      stillWanted(job.trainer.runAt(setup(), checkpoint, work));
    const mostGroups = await ask((learner) => learner.checkSize());
    useLab.setState({ mostRollouts: mostGroups * start.config.batch.rollouts });
    if (!start.checkpoint) updateRun(generation, (run) => ({ ...run, checkpoint }));
    if (start.samples.length === 0 && !useLab.getState().preview)
      useLab.setState({ preview: await ask((learner) => learner.preview()) });

    let hasShown = false;
    while (isCurrent() && useLab.getState().target !== null) {
      const startedAt = performance.now();
      if (wantsUpdate(checkpoint)) {
        const milliseconds = hasShown && usePreferences.getState().pace === 0 ? REDRAW_EVERY : 0;
        const stretch = { milliseconds, until: useLab.getState().target!, samples: 'last' as const };
        const bunch = await stillWanted(job.trainer.advance(setup(), checkpoint, stretch));
        checkpoint = bunch.at(-1)?.checkpoint ?? checkpoint;
        updateRun(generation, (run) => bunch.reduce(withProgress, run));
        hasShown = true;
        const rest = startedAt + usePreferences.getState().pace - performance.now();
        if (rest > 0 && wantsUpdate(checkpoint)) await new Promise((resume) => setTimeout(resume, rest));
        if (bunch.length > 0 && isCurrent()) noteUpdateTime((performance.now() - startedAt) / bunch.length);
      } else if (isOver(setup().config, checkpoint)) {
        useLab.setState({ evaluating: true });
        const evaluations = await ask((learner) => learner.evaluate());
        updateRun(generation, (run) => ({ ...run, ...evaluations }));
        useLab.setState({ evaluating: false, ...(!wantsUpdate(checkpoint) && { target: null }) });
      } else useLab.setState({ target: null });
    }
  } catch (error) {
    if (isCurrent())
      useLab.setState({
        failure: messageOf(error),
        mayPass: isError(error, LoadFailed),
        target: null,
        evaluating: false,
      });
  }
  if (driving === job) driving = undefined;
}

/** Tries again to get a run that could not start ready, without training it. */
export function retry(): void {
  useLab.setState({ failure: undefined });
  void drive();
}

function trainTo(target: number): void {
  useLab.setState({ target, failure: undefined });
  void drive();
}

export function train(): void {
  trainTo(useLab.getState().run.config.updates);
}

export function step(): void {
  const { config, checkpoint } = useLab.getState().run;
  trainTo(Math.min(config.updates, (checkpoint?.update ?? 0) + 1));
}

export function pause(): void {
  useLab.setState({ target: null });
}

// The page holds a recent checkpoint, so a run moves to another backend or pool where it stands.
for (const store of [usePreferences, useMeasurements])
  store.subscribe(() => void (closeIfUnwanted() && drive()));
