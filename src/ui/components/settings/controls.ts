/** Which control of the Lab's form holds which setting. */
import { refusalOf } from '../../../core/errors';
import { configure, differences, reconcile } from '../../../training/config/edit';
import type { Control } from '../../../training/config/link';
import type { Config } from '../../../training/config/schema';
import { presetConfig } from '../../../training/presets';

export const STAGES = {
  environment: 'environment',
  credit: 'credit.estimator',
  loss: 'loss.objective',
  truncation: 'truncation.rule',
};

function controlOf(path: string): string {
  if (path === 'seed' || path === 'updates') return path;
  if (path === 'maxTokens') return 'updates';
  if (path === 'credit.code') return 'credit';
  return Object.entries(STAGES).find(([, own]) => own === path)?.[0] ?? 'advanced';
}

/** The preset, with the seed and all that a teacher hid as they are. Where the two cannot go together, nothing changes. */
export function restoredPreset(config: Config, hidden: Control[]): Config {
  const preset = presetConfig(config.preset, { seed: config.seed });
  const kept = Object.entries(differences(preset, config)).filter(([path]) =>
    hidden.includes(controlOf(path) as Control),
  );
  const changes = reconcile(preset, Object.fromEntries(kept));
  return refusalOf(() => configure(preset, changes)) ? config : configure(preset, changes);
}
