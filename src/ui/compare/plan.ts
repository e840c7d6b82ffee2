import { OWN } from '../../algorithms/advantages/methods/own';
import { InputError, messageOf } from '../../core/errors';
import type { SettingValue } from '../../core/settings';
import {
  configure,
  differences,
  readSetting,
  reconcile,
  SETTINGS,
  valueAt,
  withUsual,
  type Changes,
} from '../../training/config/edit';
import type { Config } from '../../training/config/schema';
import { nameIn } from '../own/templates';
import type { Variant } from './runVariants';

export const MIN_VARIANTS = 2;
export const MAX_VARIANTS = 6;

/** What the Compare form holds. */
export interface Plan {
  base: Config;
  mode: 'variants' | 'sweep';
  variants: Changes[];
  /** `values` is a list as typed. */
  sweep: { path: string; values: string };
  seeds: number;
  /** Give each variant its best learning rate first. */
  tunes: boolean;
}

export function differingPaths(configs: Config[]): string[] {
  return [...new Set(configs.flatMap((config) => Object.keys(differences(configs[0], config))))];
}

export function valueLabel(path: string, value: SettingValue): string {
  const setting = SETTINGS.get(path)!;
  if (setting.kind === 'choice') return setting.choices[value as string];
  if (setting.kind === 'code') return nameIn(String(value));
  return setting.kind === 'switch' ? (value ? 'on' : 'off') : String(value);
}

/** Names a config by the settings that tell it from the others. */
function labelOf(config: Config, paths: string[]): string {
  const parts = paths.map((path) => {
    const { title, kind } = SETTINGS.get(path)!;
    const value = valueLabel(path, valueAt(config, path));
    return kind === 'choice' ? value : `${title} ${value}`;
  });
  return parts.join(', ');
}

export function sweepValues({ values }: Plan['sweep']): string[] {
  return values.split(/[\s,;]+/).filter(Boolean);
}

export function applyVariant(base: Config, changes: Changes): Config {
  return configure(base, withUsual('environment' in changes ? reconcile(base, changes) : changes));
}

export function usesOwn({ base, mode, variants, sweep }: Plan): boolean {
  const named =
    mode === 'variants' ? variants.map((changes) => changes['credit.estimator']) : sweepValues(sweep);
  return [base.credit.estimator, ...named].includes(OWN);
}

/** Throws an InputError that names the variant at fault. `draft` is the code for a plan that has none yet. */
export function variantsOf(plan: Plan, draft = ''): Variant[] {
  const { mode, variants, sweep } = plan;
  const base = usesOwn(plan)
    ? configure(plan.base, { 'credit.code': plan.base.credit.code || draft })
    : plan.base;
  const changes =
    mode === 'variants'
      ? variants
      : sweepValues(sweep).map((text) => ({ [sweep.path]: readSetting(sweep.path, text) }));
  const noun = mode === 'variants' ? 'Variant' : 'Value';
  if (changes.length < MIN_VARIANTS || changes.length > MAX_VARIANTS)
    throw new InputError(
      `Give ${MIN_VARIANTS} to ${MAX_VARIANTS} ${noun.toLowerCase()}s, not ${changes.length}.`,
    );
  const configs = changes.map((change, index) => {
    try {
      return applyVariant(base, change);
    } catch (error) {
      throw new InputError(`${noun} ${index + 1}: ${messageOf(error)}`);
    }
  });
  const paths = differingPaths(configs);
  if (plan.tunes && paths.includes('optimiser.learningRate'))
    throw new InputError('The learning rate is chosen for each variant, so it cannot be varied too.');
  const labels = configs.map((config) => labelOf(config, paths));
  const repeat = labels.findIndex((label, index) => labels.indexOf(label) < index);
  if (repeat >= 0)
    throw new InputError(`${noun}s ${labels.indexOf(labels[repeat]) + 1} and ${repeat + 1} are the same.`);
  return configs.map((config, index) => ({ label: labels[index], config }));
}
