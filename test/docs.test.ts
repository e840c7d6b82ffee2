import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { SETTINGS } from '../src/training/config/edit';

function valuesOf(setting) {
  if (setting.kind === 'switch') return '`true`, `false`';
  if (setting.longest) return `Up to ${setting.longest} characters`;
  if (setting.kind !== 'choice') return `${setting.min} to ${setting.max}`;
  return Object.keys(setting.choices)
    .map((name) => `\`${name}\``)
    .join(', ');
}

test('the settings reference lists what the schema holds', async () => {
  const lines = [
    '# Settings',
    '',
    'Each path works in `--set path=value` and in a link. A preset overrides some of the defaults: `credit-lab presets --json` lists its values.',
  ];
  const sectionOf = (path) => (path.includes('.') ? path.split('.')[0] : 'General');
  let section;
  for (const [path, setting] of SETTINGS) {
    if (sectionOf(path) !== section)
      lines.push(
        '',
        `## ${(section = sectionOf(path))}`,
        '',
        '| Path | Values | Default | Meaning |',
        '| - | - | - | - |',
      );
    lines.push(
      `| \`${path}\` | ${valuesOf(setting)} | ${setting.initial === '' ? 'Empty' : `\`${setting.initial}\``} | ${setting.title}. ${setting.help.replaceAll('|', '\\|')} |`,
    );
  }
  await expect(await format(lines.join('\n'), { parser: 'markdown' })).toMatchFileSnapshot(
    '../docs/settings.md',
  );
});

test.each([
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
])('the links in %s lead somewhere', (page) => {
  const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(
    ([, target]) => target,
  );
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});

test('the modules that the docs show are the ones in examples/', () => {
  expect(readFileSync('docs/estimators.md', 'utf8')).toContain(readFileSync('examples/mine.mjs', 'utf8'));
  expect(readFileSync('README.md', 'utf8')).toContain(readFileSync('examples/guess.mjs', 'utf8'));
  expect(readFileSync('docs/extending.md', 'utf8')).toContain(readFileSync('examples/median.ts', 'utf8'));
});
