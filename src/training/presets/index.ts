import { InputError } from '../../core/errors';
import { configure, type Changes } from '../config/edit';
import { defaultConfig, type Config } from '../config/schema';
import { BUILT_IN } from '../registry';
import { BLANKS_PRESETS } from './blanks';
import { COD_PRESETS } from './cod';
import { ISLAND_PRESETS } from './island';
import { LANGUAGE_PRESETS } from './language';
import { OWN_PRESET, ownPreset } from './own';
import type { Preset } from './preset';
import { PROBE_PRESETS } from './probes';
import { SPADER_PRESETS } from './spader';
import { T3_PRESETS } from './t3';
import { TRAP_PRESETS } from './traps';

/** Those that a policy can train on as they are. */
export const TRAINING_PRESETS: ReadonlyMap<string, Preset> = new Map(
  Object.entries({
    ...COD_PRESETS,
    ...SPADER_PRESETS,
    ...T3_PRESETS,
    ...BLANKS_PRESETS,
    ...ISLAND_PRESETS,
    ...TRAP_PRESETS,
    ...LANGUAGE_PRESETS,
    ...PROBE_PRESETS,
  }),
);

export const PRESETS: ReadonlyMap<string, Preset> = new Map([...TRAINING_PRESETS, [OWN_PRESET, ownPreset]]);

export function presetConfig(name: string, changes: Changes = {}, registry = BUILT_IN): Config {
  const preset = PRESETS.get(name);
  if (!preset)
    throw new InputError(`There is no preset "${name}". Try ${[...TRAINING_PRESETS.keys()].join(', ')}.`);
  return configure(defaultConfig({ preset: name, ...preset.settings }, registry), changes, registry);
}
