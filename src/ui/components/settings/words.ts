/** Settings as the page words them. Their paths belong to links and the command line. */
import type { SettingValue } from '../../../core/settings';
import { presetConfig } from '../../../training/presets';
import type { Run } from '../../../training/run';
import { differences, SETTINGS, valueAt, type Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { nameIn } from '../own/templates';

export function valueLabel(path: string, value: SettingValue): string {
  const setting = SETTINGS.get(path)!;
  if (setting.kind === 'choice') return setting.choices[value as string];
  if (setting.kind === 'code') return nameIn(String(value));
  return setting.kind === 'switch' ? (value ? 'on' : 'off') : String(value);
}

/** Names a config by these of its settings. */
export function labelOf(config: Config, paths: string[]): string {
  const parts = paths.map((path) => {
    const { title, kind } = SETTINGS.get(path)!;
    const value = valueLabel(path, valueAt(config, path));
    return kind === 'choice' ? value : `${title} ${value}`;
  });
  return parts.join(', ');
}

export const titleOf = (path: string): string => `“${SETTINGS.get(path)!.title}”`;

/** A refusal with titles for its paths. It starts with the path at fault, which that setting's own field calls "It". */
export function inWords(refusal: string, ownPath?: string): string {
  return refusal.replace(/^\w+(\.\w+)?|\b\w+\.\w+/g, (path, _, offset) => {
    if (offset === 0 && path === ownPath) return 'It';
    return SETTINGS.has(path) ? titleOf(path) : path;
  });
}

/** As `--set` takes them, so that a reader can run them again. */
function written(changes: Changes): string {
  return Object.entries(changes)
    .map(
      ([path, value]) => `${path}=${SETTINGS.get(path)!.kind === 'code' ? valueLabel(path, value) : value}`,
    )
    .join(', ');
}

function describeSettings(config: Config): string {
  const changes = differences(presetConfig(config.preset, { seed: config.seed }), config);
  return `Preset ${config.preset}${Object.keys(changes).length > 0 ? ` with ${written(changes)}` : ''}`;
}

/** For the caption of an exported figure. */
export function describeRun({ config, dataset, adapter, player = adapter?.model }: Run): string {
  const tasks = dataset ? `, on the tasks of ${dataset.name}` : '';
  return `${describeSettings(config)}. One run, with seed ${config.seed}${tasks}.${player ? ` Player: ${player}.` : ''}`;
}

/** For the caption of an exported figure: the first variant's settings, how the others differ, and the seeds. */
export function describeVariants(labels: string[], results: Run[][]): string {
  const configs = results.map(([run]) => run.config);
  const settings = configs.map((config, index) => {
    const own =
      index === 0 ? describeSettings(config) : `The same with ${written(differences(configs[0], config))}`;
    return `“${labels[index]}” is ${own[0].toLowerCase()}${own.slice(1)}.`;
  });
  const seeds = results.map((runs) => {
    const done = runs.flatMap(({ after, config }) => (after ? config.seed : []));
    return done.length > 0 ? done.join(', ') : `${runs[0].config.seed}, unfinished`;
  });
  const ofEach = seeds.map((own, index) => `${own} (${labels[index]})`).join('; ');
  return `Seeds: ${new Set(seeds).size === 1 ? seeds[0] : ofEach}. ${settings.join(' ')}`;
}
