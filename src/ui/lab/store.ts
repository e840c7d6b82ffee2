import { create } from 'zustand';
import { messageOf } from '../../core/errors';
import type { Group } from '../../core/rollout';
import type { Dataset } from '../../envs/contract';
import type { Backend } from '../../training/backendNames';
import { configure, differences, type Changes } from '../../training/config/edit';
import type { Control } from '../../training/config/link';
import type { Config } from '../../training/config/schema';
import { withLength } from '../../training/length';
import { presetConfig } from '../../training/presets';
import type { Run } from '../../training/run';
import { randomId } from '../shared/randomId';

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
  /** The policy playing, until training gives a sample. */
  preview?: Group;
  backend?: Backend;
  failure?: string;
  /** The failure was a file that did not load, so it may pass. */
  mayPass?: boolean;
}

function emptyRun(config: Config, dataset?: Dataset): Run {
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
  useLab.setState({
    ...(run.player && { player: run.player === HUMAN ? 'human' : 'llm' }),
    run,
    id,
    generation,
    target: null,
    evaluating: false,
    updateTime: undefined,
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

export function reset(config = useLab.getState().run.config): void {
  beginRun(emptyRun(config, useLab.getState().run.dataset));
}

/** The user's own tasks, or undefined for the built-in ones. */
export function setDataset(dataset: Dataset | undefined): void {
  beginRun(emptyRun(useLab.getState().run.config, dataset));
}

export function setPlayer(player: PlayerKind, config?: Config): void {
  reset(config);
  useLab.setState({ player });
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
  const continues =
    changed.every((path) => path === 'updates') && config.updates >= (run.checkpoint?.update ?? 0);
  if (!continues) reset(config);
  else if (changed.length > 0)
    useLab.setState({
      run: withLength(run, config.updates),
      target: target && config.updates,
    });
}
