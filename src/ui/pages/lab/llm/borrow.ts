/** A model or a person plays a variant of the Lab's config. The next blank run gets the user's own back. */
import { turnsOf } from '../../../../core/rollout';
import { differences, valueAt, type Changes } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import { presetConfig } from '../../../../training/presets';
import { remoteSize, rolloutsOf } from '../../../../training/players/llmRun';
import type { Run } from '../../../../training/run';
import { changeSettings } from '../../../shell/currentRun/changes';
import { beginRun, HUMAN, useLab } from '../../../shell/currentRun/store';

let lent: { config: Config; own: Changes } | undefined;

/** Gives the blank run on the page to a player. A run that has one already goes on. Returns the generation. */
export function lendRun(config: Config, player: string): number {
  const { run, generation } = useLab.getState();
  // Until a turn is played, a mistyped model can still be put right.
  if (run.player === player || (rolloutsOf(run).flatMap(turnsOf).length > 0 && run.player)) return generation;
  if (!run.player) lent = { config, own: differences(config, run.config) };
  return beginRun({ config, dataset: run.dataset, player, history: [], samples: [] });
}

/** A reopened run does not say what it replaced, so the preset's size stands in. */
function ownSettings({ config, player }: Run): Changes {
  if (lent && Object.keys(differences(lent.config, config)).length === 0) return lent.own;
  const preset = presetConfig(config.preset);
  const paths = player === HUMAN ? [] : Object.keys(remoteSize(config));
  return Object.fromEntries(paths.map((path) => [path, valueAt(preset, path)]));
}

useLab.subscribe(({ run }, { run: before }) => {
  const isBlank = !run.player && !run.checkpoint;
  if (!before.player || !isBlank || run.config.preset !== before.config.preset) return;
  const untouched = ([path]: [string, unknown]): boolean =>
    valueAt(run.config, path) === valueAt(before.config, path);
  changeSettings(Object.fromEntries(Object.entries(ownSettings(before)).filter(untouched)));
});
