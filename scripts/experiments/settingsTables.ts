/** The settings' reference, from their schemas. */
import type { Setting } from '../../src/core/settings';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { SETTINGS } from '../../src/training/config/edit';
import { table } from './table';

const code = (names: string[]): string => names.map((name) => `\`${name}\``).join(', ');

function valuesOf(setting: Setting): string {
  if (setting.kind === 'switch') return '`true`, `false`';
  if (setting.kind === 'choice') return code(Object.keys(setting.choices));
  return 'longest' in setting ? `Up to ${setting.longest} characters` : `${setting.min} to ${setting.max}`;
}

function sectionOf(path: string): string {
  if (!path.includes('.')) return 'General';
  const [first] = path.split('.');
  return first in ENVIRONMENTS ? 'Environments' : first;
}

/** Settings that differ only in their paths share a row. */
function sectionTable(section: string): string {
  const rows = new Map<string, string[]>();
  for (const [path, setting] of SETTINGS) {
    if (sectionOf(path) !== section) continue;
    const meaning = `${setting.title}. ${setting.help.replaceAll('|', '\\|')}`;
    const cells = [valuesOf(setting), setting.initial === '' ? 'Empty' : setting.initial, meaning].join(
      ' | ',
    );
    rows.set(cells, [...(rows.get(cells) ?? []), path]);
  }
  return table(
    ['Path', 'Values', 'Default', 'Meaning'],
    [...rows].map(([cells, paths]) => [code(paths), cells]),
  );
}

export function settingsTables(): string {
  const sections = new Set([...SETTINGS].map(([path]) => sectionOf(path)));
  return [...sections].map((section) => `## ${section}\n\n${sectionTable(section)}`).join('\n\n');
}
