/** A config as the query of a link. It holds settings only: never a player, a server or a key. */
import { InputError } from '../../core/errors';
import { presetConfig } from '../presets';
import { differences, readSetting } from './edit';
import type { Config } from './schema';

const LINK_VERSION = 1;

/** The controls that a teacher can hide, with their labels. */
export const HIDEABLE = {
  preset: 'Preset',
  player: 'Player',
  environment: 'Environment',
  credit: 'Credit',
  loss: 'Loss',
  truncation: 'Truncation',
  seed: 'Seed',
  updates: 'Updates',
  advanced: 'Advanced settings',
};
export type Control = keyof typeof HIDEABLE;

export interface Link {
  config: Config;
  hidden: Control[];
}

export function writeLink({ config, hidden }: Link): string {
  const changes = { seed: config.seed, ...differences(presetConfig(config.preset), config) };
  const query = new URLSearchParams({ v: String(LINK_VERSION), preset: config.preset });
  for (const [path, value] of Object.entries(changes)) query.set(path, String(value));
  if (hidden.length > 0) query.set('hide', hidden.join(' '));
  return query.toString();
}

export function readLink(query: string): Link {
  const {
    v = '1',
    preset = 'cod-lake',
    hide = '',
    ...settings
  } = Object.fromEntries(new URLSearchParams(query));
  if (!/^[1-9]\d*$/.test(v)) throw new InputError(`"${v}" is not a link version.`);
  if (Number(v) > LINK_VERSION)
    throw new InputError('It comes from a newer version of Credit Lab. Update the lab to open it.');
  const hidden = hide.split(/[ ,]/).filter(Boolean);
  const unknown = hidden.find((name) => !Object.hasOwn(HIDEABLE, name));
  if (unknown)
    throw new InputError(
      `There is no control "${unknown}" to hide. Try ${Object.keys(HIDEABLE).join(', ')}.`,
    );
  const changes = Object.entries(settings).map(([path, text]) => [path, readSetting(path, text)]);
  return { config: presetConfig(preset, Object.fromEntries(changes)), hidden: hidden as Control[] };
}
