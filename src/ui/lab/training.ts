/** Drives the learner for the run on the page. Worker messages pace it, so it goes on in a hidden tab. */
import { messageOf } from '../../core/errors';
import type { Checkpoint } from '../../training/checkpoint';
import { withProgress, type Progress } from '../../training/run';
import { Trainer, type Learner } from '../../workers/trainer';
import { notify } from '../app/notices';
import { usePreferences } from '../app/preferences';
import { updateRun, useLab } from './store';

/** Updates reach the page in bunches this many milliseconds apart, each with one sampled group. */
const REDRAW_EVERY = 300;

let trainer: Trainer | undefined;
let driving: { generation: number; trainer: Trainer } | undefined;

function startTrainer(): Trainer {
  const { backend, workers } = usePreferences.getState();
  return new Trainer({
    backend,
    workers,
    onBackend: (started) => useLab.setState({ backend: started }),
    onNotice: (text) => notify({ topic: 'device', text, tone: 'warning' }),
  });
}

function wantsUpdate({ update }: Checkpoint): boolean {
  return update < (useLab.getState().target ?? 0);
}

/** Brings the run to where the controls want it: a base policy, then updates, then the evaluation. */
export async function drive(): Promise<void> {
  const { generation, run: start } = useLab.getState();
  if (start.player || driving?.generation === generation) return;
  const job = (driving = { generation, trainer: (trainer ??= startTrainer()) });
  const isCurrent = (): boolean => driving === job && useLab.getState().generation === generation;
  const ask = async <Result>(work: (learner: Learner) => Promise<Result>): Promise<Result> => {
    // Jobs queue up, so one may be out of date before it starts as well as when it ends.
    const result = await job.trainer.run(
      useLab.getState().run,
      async (learner) => isCurrent() && { of: await work(learner) },
    );
    if (!result || !isCurrent()) throw new Error('Another run took its place.');
    return result.of;
  };

  const unshown: Progress[] = [];
  const show = (): void => updateRun(generation, (run) => unshown.splice(0).reduce(withProgress, run));
  try {
    let checkpoint = start.checkpoint ?? (await ask((learner) => learner.initial()));
    await ask((learner) => learner.checkSize(checkpoint));
    if (!start.checkpoint) updateRun(generation, (run) => ({ ...run, checkpoint }));
    if (start.samples.length === 0 && !useLab.getState().preview)
      useLab.setState({ preview: await ask((learner) => learner.preview(checkpoint)) });

    let shownAt = -Infinity;
    while (isCurrent() && useLab.getState().target !== null) {
      const startedAt = performance.now();
      if (wantsUpdate(checkpoint)) {
        const isLast = checkpoint.update + 1 === useLab.getState().target;
        const redraws = isLast || usePreferences.getState().pace > 0 || startedAt - shownAt > REDRAW_EVERY;
        const progress = await ask((learner) => learner.step(checkpoint, redraws));
        checkpoint = progress.checkpoint;
        unshown.push(progress);
        if (redraws) {
          show();
          shownAt = performance.now();
        }
        const rest = startedAt + usePreferences.getState().pace - performance.now();
        if (rest > 0 && wantsUpdate(checkpoint)) await new Promise((resume) => setTimeout(resume, rest));
      } else if (checkpoint.update >= useLab.getState().run.config.updates) {
        show();
        useLab.setState({ evaluating: true });
        const evaluations = await ask((learner) => learner.evaluate(checkpoint));
        updateRun(generation, (run) => ({ ...run, ...evaluations }));
        useLab.setState({ evaluating: false, ...(!wantsUpdate(checkpoint) && { target: null }) });
      } else useLab.setState({ target: null });
    }
  } catch (error) {
    if (isCurrent()) useLab.setState({ failure: messageOf(error), target: null, evaluating: false });
  }
  if (isCurrent() && unshown.length > 0) show();
  if (driving === job) driving = undefined;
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

// The checkpoint lives on the page, so a run moves to another backend or pool where it stands.
usePreferences.subscribe((now, before) => {
  if (!trainer || (now.backend === before.backend && now.workers === before.workers)) return;
  trainer.close();
  trainer = driving = undefined;
  useLab.setState({ backend: undefined, failure: undefined, evaluating: false });
  void drive();
});
