import { Option } from 'commander';
import { InputError } from '../core/errors';
import { readSetting, type Changes } from '../training/config/edit';
import type { Registry } from '../training/registry';

export const setOption = (): Option =>
  new Option('--set <path=value>', 'change a setting; may be repeated').argParser(
    (pair, pairs: string[] = []) => [...pairs, pair],
  );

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
