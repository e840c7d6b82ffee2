import { OWN } from '../../../algorithms/advantages/methods/own';
import { InputError, messageOf } from '../../../core/errors';
import { trainingRefusal } from '../../../training/config/conflicts';
import {
  configure,
  differences,
  readSetting,
  reconcile,
  SETTINGS,
  valueAt,
  withUsual,
  type Changes,
} from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { whyUnused } from '../../../training/config/unused';
import { presetConfig } from '../../../training/presets';
import { BUILT_IN } from '../../../training/registry';
import { sectionsOf } from '../../components/settings/sections';
import { inWords, labelOf, titleOf } from '../../components/settings/words';
import type { Results, Variant } from '../../components/comparison/runVariants';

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

type Offered = [path: string, label: { title: string; group: string }];

/** The settings that a plan can vary. */
export function offeredFor(config: Config): Offered[] {
  const sections = [{ title: 'Run', paths: ['environment', 'updates', 'maxTokens'] }, ...sectionsOf(config)];
  return sections.flatMap(({ title: group, paths }) =>
    paths.map((path): Offered => [path, { title: SETTINGS.get(path)!.title, group }]),
  );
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
      const config = applyVariant(base, change);
      const refusal = trainingRefusal(config, BUILT_IN);
      if (refusal) throw new InputError(refusal);
      return config;
    } catch (error) {
      throw new InputError(`${noun} ${index + 1}: ${inWords(messageOf(error))}`);
    }
  });
  const paths = differingPaths(configs);
  if (plan.tunes && paths.includes('optimiser.learningRate'))
    throw new InputError('The learning rate is chosen for each variant, so it cannot be varied too.');
  const labels = configs.map((config) => labelOf(config, paths));
  const repeat = labels.findIndex((label, index) => labels.indexOf(label) < index);
  if (repeat >= 0)
    throw new InputError(`${noun}s ${labels.indexOf(labels[repeat]) + 1} and ${repeat + 1} are the same.`);
  // Variants that differ in nothing that is read would be reported as about the same.
  const idle = paths.map((path) => configs.map((config) => whyUnused(path, config, 'training', BUILT_IN)));
  if (idle.flat().every(Boolean))
    throw new InputError(`${titleOf(paths[0])} has no effect, as ${idle[0][0]}.`);
  return configs.map((config, index) => ({ label: labels[index], config }));
}

/** The form that gives these runs. Learning rates that were tuned show as the variants' own. */
export function planOf(results: Results): Omit<Plan, 'sweep'> {
  const configs = results.map(([run]) => run.config);
  const paths = differingPaths(configs);
  return {
    base: configure(configs[0], { seed: presetConfig(configs[0].preset).seed }),
    mode: 'variants',
    variants: configs.map((config) => Object.fromEntries(paths.map((path) => [path, valueAt(config, path)]))),
    seeds: results[0].length,
    tunes: false,
  };
}
