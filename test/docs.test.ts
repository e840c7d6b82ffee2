import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { anchorsOf, codeBlocks, commandsOf, linksOf } from '../scripts/manual/markdown';
import { PAGES } from '../scripts/manual/pages';
import { wayOf } from '../scripts/manual/plan';
import { createProgram } from '../src/cli/program';
import { SETTINGS } from '../src/training/config/edit';
import { BUILT_IN } from '../src/training/registry';

const read = (path: string): string => readFileSync(path, 'utf8');

function isBroken(path: string, anchor?: string): boolean {
  return !existsSync(path) || (anchor !== undefined && !anchorsOf(read(path)).includes(anchor));
}

describe('links', () => {
  test.each([...PAGES, 'CHANGELOG.md'])('in %s lead to a file and its heading', (page) => {
    const broken = linksOf(read(page)).filter((link) => {
      const [path, anchor] = link.split('#');
      return isBroken(path ? join(dirname(page), path) : page, anchor);
    });
    expect(broken).toEqual([]);
  });

  test('from the code lead to a page and its heading', () => {
    const files = ['src', 'python/src', 'examples', 'scripts', 'bench'].flatMap((folder) =>
      readdirSync(folder, { recursive: true })
        .filter((name) => /\.(tsx?|m?js|py|yaml)$/.test(name))
        .map((name) => join(folder, name)),
    );
    const links = files.flatMap((file) => [...read(file).matchAll(/\b(docs\/[\w-]+\.md)(?:#([\w-]+))?/g)]);
    expect(links.length).toBeGreaterThan(0);
    expect(links.filter(([, path, anchor]) => isBroken(path, anchor)).map(([link]) => link)).toEqual([]);
  });

  test('in the README reach every page', () => {
    const linked = linksOf(read('README.md')).map((link) => link.split('#')[0]);
    expect(PAGES.filter((page) => !linked.includes(page))).toEqual(['README.md']);
  });
});

describe("the manual's commands", () => {
  const commands = [...new Set(PAGES.flatMap((page) => commandsOf(read(page))))];

  test('are found in shell blocks and in sentences', () => {
    const page = [
      'Run `npm pack` or `X=1 scripts/a b`, with `--force`, `credit-lab` and `a b`.',
      '```sh\n# why\ncredit-lab train \\\n  --seed 2   # and why\npip install "a#b"\n```',
      '```js\n`npm test`\n```',
    ].join('\n\n');
    expect(commandsOf(page)).toEqual([
      'npm pack',
      'X=1 scripts/a b',
      'credit-lab train --seed 2',
      'pip install "a#b"',
    ]);
    expect(wayOf('npm publish')).toBeUndefined();
  });

  test.each(PAGES)('cannot hide in %s, in a block that is indented or of an unknown language', (page) => {
    const known = ['sh', 'js', 'ts', 'python', 'json', 'yaml', 'text'];
    const blocks = codeBlocks(read(page));
    expect(blocks.filter(({ language }) => !known.includes(language))).toEqual([]);
    expect(read(page)).not.toMatch(/\n\n {4}(credit-lab|np[mx]) /);
  });

  test('each have a way to be run, in scripts/manual/plan.ts', () => {
    expect(commands.filter((command) => !wayOf(command))).toEqual([]);
  });

  test('name scripts and files that exist', () => {
    const text = commands.map((command) => `${command} ${wayOf(command)?.script ?? ''}`).join('\n');
    const { scripts } = JSON.parse(read('package.json'));
    const names = [...text.matchAll(/npm run (?:-s )?([\w:]+)/g)].map(([, name]) => name);
    expect(names.filter((name) => !scripts[name])).toEqual([]);
    const paths = text.match(/\b(examples|scripts|bench|public|python)\/[\w./-]+/g);
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });

  test.each(commands.filter((command) => /^credit-lab (?!.*--help)/.test(command)))(
    'use flags and settings that exist: %s',
    (command) => {
      const [, name, ...words] = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
      const parser = createProgram(BUILT_IN).commands.find((one) => one.name() === name);
      expect(parser.exitOverride().parseOptions(words).unknown).toEqual([]);
      const paths = [...command.matchAll(/--(?:set|vary) ([\w.]+)=/g)].map(([, path]) => path);
      expect(paths.filter((path) => !SETTINGS.has(path))).toEqual([]);
    },
  );
});

test.each(['examples/mine.mjs', 'examples/guess.mjs'])('the five-minute start shows %s as it is', (path) => {
  expect(read('docs/start.md')).toContain(read(path));
});
