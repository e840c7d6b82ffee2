/** Each setting is declared once with these. The form, `--set` and links all derive from the result. */
import * as z from 'zod';

interface Described<T> {
  title: string;
  /** One line, shown with the field. */
  help: string;
  initial: T;
}
type Ranged = Described<number> & { min: number; max: number };

export type Setting =
  | (Ranged & { kind: 'integer' | 'number' })
  | (Described<boolean> & { kind: 'switch' })
  | (Described<string> & { kind: 'choice'; choices: Record<string, string> });

export type SettingValue = Setting['initial'];

const descriptions = new WeakMap<object, Setting>();

function described<S extends z.ZodType>(schema: S, setting: Setting): S {
  descriptions.set(schema, setting);
  return schema;
}

export function describeSetting(schema: object): Setting | undefined {
  return descriptions.get(schema);
}

export function integerSetting(setting: Ranged): z.ZodDefault<z.ZodNumber> {
  const error = `must be a whole number from ${setting.min} to ${setting.max}`;
  const schema = z.number({ error }).int().min(setting.min).max(setting.max);
  return described(schema.default(setting.initial), { ...setting, kind: 'integer' });
}

export function numberSetting(setting: Ranged): z.ZodDefault<z.ZodNumber> {
  const error = `must be a number from ${setting.min} to ${setting.max}`;
  const schema = z.number({ error }).min(setting.min).max(setting.max);
  return described(schema.default(setting.initial), { ...setting, kind: 'number' });
}

export function switchSetting(setting: Described<boolean>): z.ZodDefault<z.ZodBoolean> {
  const schema = z.boolean({ error: 'must be true or false' });
  return described(schema.default(setting.initial), { ...setting, kind: 'switch' });
}

/** `choices` maps each value to its label. */
export function choiceSetting<Name extends string>(
  setting: Described<NoInfer<Name>> & { choices: Record<Name, string> },
): z.ZodDefault<z.ZodType<Name, Name>> {
  const names = Object.keys(setting.choices) as Name[];
  const schema = z.enum(names, { error: `must be one of ${names.join(', ')}` });
  return described(schema.default(setting.initial as never), { ...setting, kind: 'choice' }) as never;
}

/** The labels of a registry whose entries have titles, for `choiceSetting`. */
export function titlesOf<Name extends string>(
  registry: Record<Name, { title: string }>,
): Record<Name, string> {
  const entries = Object.entries<{ title: string }>(registry).map(([name, { title }]) => [name, title]);
  return Object.fromEntries(entries);
}
