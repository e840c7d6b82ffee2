/** Settings as the page words them. Their paths belong to links and the command line. */
import type { SettingValue } from '../../../core/settings';
import { SETTINGS, valueAt } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { nameIn } from '../own/templates';

export function valueLabel(path: string, value: SettingValue): string {
  const setting = SETTINGS.get(path)!;
  if (setting.kind === 'choice') return setting.choices[value as string];
  if (setting.kind === 'code') return nameIn(String(value));
  return setting.kind === 'switch' ? (value ? 'on' : 'off') : String(value);
}

/** Names a config by these of its settings. */
export function labelOf(config: Config, paths: string[]): string {
  const parts = paths.map((path) => {
    const { title, kind } = SETTINGS.get(path)!;
    const value = valueLabel(path, valueAt(config, path));
    return kind === 'choice' ? value : `${title} ${value}`;
  });
  return parts.join(', ');
}

export const titleOf = (path: string): string => `“${SETTINGS.get(path)!.title}”`;

/** A refusal with titles for its paths. It starts with the path at fault, which that setting's own field calls "It". */
export function inWords(refusal: string, ownPath?: string): string {
  return refusal.replace(/^\w+(\.\w+)?|\b\w+\.\w+/g, (path, _, offset) => {
    if (offset === 0 && path === ownPath) return 'It';
    return SETTINGS.has(path) ? titleOf(path) : path;
  });
}
