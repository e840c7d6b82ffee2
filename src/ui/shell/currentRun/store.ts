import { create } from 'zustand';
import { messageOf } from '../../../core/errors';
import type { Dataset } from '../../../envs/contract';
import type { Backend } from '../../../training/backendNames';
import { configure, differences, type Changes } from '../../../training/config/edit';
import type { Control } from '../../../training/config/link';
import { environmentsOf, type Config } from '../../../training/config/schema';
import { LENGTH_SETTINGS, withLength } from '../../../training/length';
import { presetConfig } from '../../../training/presets';
import type { Run } from '../../../training/run';
import type { Preview } from '../../../workers/roles/learner';
import { dismissOutdated, notify } from '../notices';
import { randomId } from '../../components/randomId';
import { shelve, shelved, unshelve } from './ownTasks';

export type PlayerKind = 'trained' | 'llm' | 'human';

/** The `player` of a run played by hand. */
export const HUMAN = 'You';

export interface Lab {
  run: Run;
  /** The run's key in the database. */
  id: string;
  /** Rises whenever another run takes the page. Work that began under an older one is dropped. */
  generation: number;
  player: PlayerKind;
  hidden: Control[];
  /** The update to train up to. Null while paused. */
  target: number | null;
  evaluating: boolean;
  /** How long an update has lately taken, in milliseconds. */
  updateTime?: number;
  /** How many rollouts an update of this run has room for, once the learner has found out. */
  mostRollouts?: number;
  /** The policy playing, until training gives a sample. */
  preview?: Preview;
  backend?: Backend;
  failure?: string;
  /** The failure was a file that did not load, so it may pass. */
  mayPass?: boolean;
}

export function emptyRun(config: Config, dataset?: Dataset): Run {
  const applies = dataset?.environment === config.environment || dataset?.environment === config.mixWith;
  return { config, ...(applies && { dataset }), history: [], samples: [] };
}

export const useLab = create<Lab>(() => ({
  run: emptyRun(presetConfig('cod-lake')),
  id: randomId(),
  generation: 0,
  player: 'trained',
  hidden: [],
  target: null,
  evaluating: false,
}));

/** Puts a run on the page. The one it replaces stays among the saved runs. Returns the new generation. */
export function beginRun(run: Run, id = randomId()): number {
  const generation = useLab.getState().generation + 1;
  dismissOutdated();
  if (run.dataset) shelve(run.dataset);
  useLab.setState({
    ...(run.player && { player: run.player === HUMAN ? 'human' : 'llm' }),
    run,
    id,
    generation,
    target: null,
    evaluating: false,
    updateTime: undefined,
    mostRollouts: undefined,
    preview: undefined,
    failure: undefined,
  });
  return generation;
}

/** Changes the run on the page, unless another has taken its place. */
export function updateRun(generation: number, change: (run: Run) => Run): void {
  const lab = useLab.getState();
  if (lab.generation === generation) useLab.setState({ run: change(lab.run) });
}

/** A run keeps its own tasks, and an environment that comes back brings those that were loaded for it. */
export function reset(config = useLab.getState().run.config): void {
  const { run } = useLab.getState();
  const entered = environmentsOf(config).filter((name) => !environmentsOf(run.config).includes(name));
  const dataset = emptyRun(config, run.dataset).dataset ?? shelved(entered);
  beginRun(emptyRun(config, dataset));
  if (dataset && dataset !== run.dataset) notify({ topic: 'tasks', text: `This run uses ${dataset.name}.` });
}

/** The user's own tasks, or undefined for the built-in ones. Those for another environment wait until it is chosen. */
export function setDataset(dataset: Dataset | undefined): void {
  const { run } = useLab.getState();
  if (dataset) shelve(dataset);
  else if (run.dataset) unshelve(run.dataset.environment);
  const next = emptyRun(run.config, dataset);
  if (next.dataset === dataset) beginRun(next);
}

export function setPlayer(player: PlayerKind, config?: Config): void {
  reset(config);
  useLab.setState({ player });
}

/** A batch that is known not to fit is refused before it ends the run on the page. */
function sizeRefusal({ batch }: Config, changed: string[]): string | undefined {
  const { mostRollouts = Infinity } = useLab.getState();
  const [path] = changed;
  const other = { 'batch.groups': batch.rollouts, 'batch.rollouts': batch.groups }[path];
  if (changed.length > 1 || !other || batch.groups * batch.rollouts <= mostRollouts) return undefined;
  return `${path} must be at most ${Math.floor(mostRollouts / other)} here, or an update would not fit in memory.`;
}

/** Any change but that of `updates` begins a new run. Returns the reason if the change is refused. */
export function changeSettings(changes: Changes): string | undefined {
  const { run, target } = useLab.getState();
  let config: Config;
  try {
    config = configure(run.config, changes);
  } catch (error) {
    return messageOf(error);
  }
  const changed = Object.keys(differences(run.config, config));
  if (changed.length === 0) return undefined;
  if (changed.some((path) => !LENGTH_SETTINGS.includes(path))) {
    const refusal = sizeRefusal(config, changed);
    if (!refusal) reset(config);
    return refusal;
  }
  const done = run.checkpoint?.update ?? 0;
  if (config.updates < done)
    return 'updates cannot be fewer than are done. For a shorter run, press Reset first.';
  useLab.setState({ run: withLength(run, config), target: target && config.updates });
}
