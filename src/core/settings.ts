/** Each setting is declared once with these. The form, `--set` and links all derive from the result. */
import * as z from 'zod';
import { mapValues } from './lists';

interface Described<T> {
  title: string;
  /** One line, shown with the field. */
  help: string;
  initial: T;
}
/** The range starts at 0 unless it says otherwise. */
type Ranged = Described<number> & { min?: number; max: number };

export type Setting =
  | (Required<Ranged> & { kind: 'integer' | 'number' })
  | (Described<boolean> & { kind: 'switch' })
  | (Described<string> & { kind: 'text' | 'code'; longest: number })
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

export function integerSetting({ min = 0, ...setting }: Ranged): z.ZodDefault<z.ZodNumber> {
  const error = `must be a whole number from ${min} to ${setting.max}`;
  const schema = z.number({ error }).int().min(min).max(setting.max);
  return described(schema.default(setting.initial), { ...setting, min, kind: 'integer' });
}

export function numberSetting({ min = 0, ...setting }: Ranged): z.ZodDefault<z.ZodNumber> {
  const error = `must be a number from ${min} to ${setting.max}`;
  const schema = z.number({ error }).min(min).max(setting.max);
  return described(schema.default(setting.initial), { ...setting, min, kind: 'number' });
}

export function switchSetting(setting: Described<boolean>): z.ZodDefault<z.ZodBoolean> {
  const schema = z.boolean({ error: 'must be true or false' });
  return described(schema.default(setting.initial), { ...setting, kind: 'switch' });
}

/** `form` is what the text must match, and how to say so. */
export function textSetting(
  setting: Described<string> & { kind: 'text' | 'code'; longest: number },
  form?: [RegExp, string],
): z.ZodDefault<z.ZodString> {
  const text = z
    .string({ error: 'must be text' })
    .max(setting.longest, { error: `must be at most ${setting.longest} characters long`, abort: true });
  return described((form ? text.regex(...form) : text).default(setting.initial), setting);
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
  return mapValues(registry, ({ title }) => title);
}

/** A registry from its entries. */
export function byName<Entry extends { name: string }>(entries: Entry[]): Record<string, Entry> {
  return Object.fromEntries(entries.map((entry) => [entry.name, entry]));
}

type AllOf<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The values of the options that any of these entries declares. */
export type OptionsOf<Entry extends { options: z.ZodRawShape }> = AllOf<
  Entry extends unknown ? { [Key in keyof Entry['options']]: z.output<Entry['options'][Key]> } : never
>;

export type Section<Values> = z.ZodType<Values, Partial<Values>> & { shape: z.ZodRawShape };

/** A section of the config: its own settings, then those of the parts that it chooses among. */
export function sectionOf<Values>(
  own: z.ZodRawShape,
  registry: Record<string, { title: string; options: z.ZodRawShape }> = {},
): Section<Values> {
  const shape = { ...own };
  for (const { title, options } of Object.values(registry)) {
    for (const [key, schema] of Object.entries(options)) {
      if ((shape[key] ??= schema) !== schema)
        throw new Error(
          `${title} has an option "${key}", and so has another part. Rename it, or share theirs.`,
        );
    }
  }
  return z.strictObject(shape) as never;
}
