import { InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';
import { InputError } from '../core/errors';
import { describeSetting } from '../core/settings';
import { readSetting, type Changes } from '../training/config/edit';
import type { Config } from '../training/config/schema';
import { whyUnused, type Purpose } from '../training/config/unused';
import { BUILT_IN, type Registry } from '../training/registry';
import { printAside } from './output';

export const setOption = (): Option =>
  new Option('--set <path=value>', 'change a setting; may be repeated').argParser(repeated);

export const jsonOption = (): Option => new Option('--json', 'print one JSON value');

/** `shortcuts` are flags that stand for a setting, such as --seed, by path. */
export function readChanges(
  pairs: string[] = [],
  shortcuts: Record<string, string | undefined> = {},
  registry?: Registry,
): Changes {
  const entries = pairs.map((pair): [string, string | undefined] => {
    const at = pair.indexOf('=');
    if (at < 0) throw new InputError(`--set takes path=value, not "${pair}".`);
    return [pair.slice(0, at).trim(), pair.slice(at + 1)];
  });
  const given = [...entries, ...Object.entries(shortcuts)].filter(([, text]) => text !== undefined);
  return Object.fromEntries(given.map(([path, text]) => [path, readSetting(path, text!, registry)]));
}

/** Says which of the user's changes do nothing in any of the configs. */
export function noteUnused(changes: Changes, configs: Config[], purpose: Purpose, registry = BUILT_IN): void {
  for (const path of Object.keys(changes)) {
    const reasons = configs.map((config) => whyUnused(path, config, purpose, registry));
    if (reasons.every(Boolean)) printAside(`warning: ${path} has no effect, as ${reasons[0]}.`);
  }
}

export const flagOf = (name: string): string =>
  `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The flag for a switch or a number that is no part of the config. */
export function settingOption(name: string, schema: z.ZodType): Option {
  const { kind, title, help } = describeSetting(schema)!;
  const flag = flagOf(name);
  if (kind === 'switch') return new Option(flag, help);
  return new Option(`${flag} <n>`, `${title}. ${help}`).argParser((text) => {
    const { data, error } = schema.safeParse(text.trim() === '' ? text : Number(text));
    if (error) throw new InputError(`${flag} ${error.issues[0].message}.`);
    return data;
  });
}

export const wholeNumber =
  (min: number, max: number) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
    return Number(text);
  };

export const repeated = (value: string, values: string[] = []): string[] => [...values, value];

export const targetOption = (description: string): Option =>
  new Option('--target <reward>', description).argParser((text) => {
    if (text.trim() === '' || !Number.isFinite(Number(text)))
      throw new InvalidArgumentError('It must be a number.');
    return Number(text);
  });
