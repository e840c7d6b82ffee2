/** Reading and changing a config by dotted paths, as the form, `--set` and links do. */
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { describeSetting, type Setting, type SettingValue } from '../../core/settings';
import { baseFor } from '../../policies/language/bases';
import { LANGUAGE_POLICY } from '../../policies/language/model';
import { TABLE_POLICY } from '../../policies/table/model';
import { conflictsOf, type Problem } from './conflicts';
import { configSchemaOf, type Config } from './schema';
import { BUILT_IN, type Registry } from '../registry';

export type Changes = Record<string, SettingValue>;

function settingsIn(schema: { shape: z.ZodRawShape }, prefix: string): [string, Setting][] {
  return Object.entries(schema.shape).flatMap(([key, field]): [string, Setting][] => {
    if (field instanceof z.ZodPrefault) return settingsIn(field.unwrap() as z.ZodObject, `${key}.`);
    const setting = describeSetting(field);
    return setting ? [[prefix + key, setting]] : [];
  });
}

/** Every setting, by path. */
export function settingsOf(registry: Registry): ReadonlyMap<string, Setting> {
  return registry === BUILT_IN ? SETTINGS : new Map(settingsIn(configSchemaOf(registry), ''));
}

export const SETTINGS: ReadonlyMap<string, Setting> = new Map(settingsIn(configSchemaOf(BUILT_IN), ''));

export function valueAt(config: Config, path: string): SettingValue {
  return path.split('.').reduce<unknown>((node, key) => (node as Changes)[key], config) as SettingValue;
}

/** The settings in which `config` departs from `base`, with its values. */
export function differences(base: Config, config: Config, registry = BUILT_IN): Changes {
  const paths = [...settingsOf(registry).keys()].filter(
    (path) => valueAt(base, path) !== valueAt(config, path),
  );
  return Object.fromEntries(paths.map((path) => [path, valueAt(config, path)]));
}

function unknownSetting(path: string, paths: string[]): InputError {
  const section = path.split('.')[0];
  const siblings = paths.filter((known) => known.startsWith(`${section}.`));
  const known = siblings.length > 0 ? siblings : new Set(paths.map((known) => known.replace(/\..*/, '.*')));
  return new InputError(`There is no setting "${path}". Try ${[...known].join(', ')}.`);
}

/** A typed value from text. Text that is not of the setting's type is passed on, for the schema to refuse. */
export function readSetting(path: string, text: string, registry = BUILT_IN): SettingValue {
  const kind = settingsOf(registry).get(path)?.kind;
  if (kind === 'code' || kind === 'text') return text;
  const value = text.trim();
  if (kind === 'switch') return value === 'true' ? true : value === 'false' ? false : value;
  return kind === 'choice' || value === '' || Number.isNaN(Number(value)) ? value : Number(value);
}

/** The config with the changes in place, not yet checked. */
export function withChanges(config: Config, changes: Changes, registry = BUILT_IN): Config {
  const settings = settingsOf(registry);
  const draft = structuredClone(config) as unknown as Record<string, Changes | SettingValue>;
  for (const [path, value] of Object.entries(changes)) {
    if (!settings.has(path)) throw unknownSetting(path, [...settings.keys()]);
    const [section, key] = path.split('.');
    if (key === undefined) draft[section] = value;
    else (draft[section] as Changes)[key] = value;
  }
  return draft as unknown as Config;
}

export function problemsOf(draft: unknown, registry = BUILT_IN): Problem[] {
  const { data, error } = configSchemaOf(registry).safeParse(draft);
  return data
    ? conflictsOf(data, registry)
    : error.issues.map(({ path, message }) => ({ path: path.join('.'), message }));
}

export function parseConfig(draft: unknown, registry = BUILT_IN): Config {
  const [problem] = problemsOf(draft, registry);
  if (problem) throw new InputError(`${problem.path || 'The config'} ${problem.message}.`);
  return configSchemaOf(registry).parse(draft);
}

/** Throws an InputError that names the first setting at fault. */
export function configure(config: Config, changes: Changes, registry = BUILT_IN): Config {
  return parseConfig(withChanges(config, changes, registry), registry);
}

/** Choosing an estimator also chooses the settings that its source uses, unless they are given. */
export function withUsual(changes: Changes, registry = BUILT_IN): Changes {
  const usual = Object.entries(registry.estimators[String(changes['credit.estimator'])]?.usual ?? {});
  return { ...Object.fromEntries(usual.map(([key, value]) => [`credit.${key}`, value])), ...changes };
}

/** Makes the changes, and returns any other setting that they rule out to its default. A language model gets the base for its environment, and a probe gets the table. */
export function reconcile(config: Config, changes: Changes): Changes {
  const all = { ...changes };
  if (BUILT_IN.environments[String(changes.environment)]?.isProbe) all['policy.kind'] ??= TABLE_POLICY;
  const base = config.policy.kind === LANGUAGE_POLICY && baseFor(String(changes.environment));
  if (base && base !== config.policy.base) all['policy.base'] ??= base;
  for (const { path } of problemsOf(withChanges(config, all))) all[path] ??= SETTINGS.get(path)!.initial;
  return all;
}
