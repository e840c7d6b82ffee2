import { create } from 'zustand';
import type { Dataset } from '../../../envs/contract';
import type { Backend } from '../../../training/backendNames';
import type { Control } from '../../../training/config/link';
import { environmentsOf, playsOwn, type Config } from '../../../training/config/schema';
import { presetConfig } from '../../../training/presets';
import type { Run } from '../../../training/run';
import type { Preview } from '../../../workers/roles/learner';
import { dismissOutdated, notify } from '../notices';
import { randomId } from '../../components/randomId';
import { shelve, shelved } from './ownTasks';

export type PlayerKind = 'trained' | 'pretrained' | 'llm' | 'human';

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
  /** A change that was refused after its field had been answered. */
  refused?: { path: string; reason: string };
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
    // No policy that trains in the page can read a user's environment.
    ...(playsOwn(run.config) && useLab.getState().player === 'trained' && { player: 'llm' }),
    ...(run.player && { player: run.player === HUMAN ? 'human' : 'llm' }),
    ...(run.adapter && { player: 'pretrained' }),
    run,
    id,
    generation,
    target: null,
    evaluating: false,
    updateTime: undefined,
    mostRollouts: undefined,
    preview: undefined,
    failure: undefined,
    refused: undefined,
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

export function setPlayer(player: PlayerKind, config?: Config): void {
  reset(config);
  useLab.setState({ player });
}

/** Calls the listener whenever another run takes the page. */
export function onNewRun(listener: () => void): void {
  useLab.subscribe((now, before) => now.generation !== before.generation && listener());
}
