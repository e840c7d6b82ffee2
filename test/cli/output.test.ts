import { Command } from 'commander';
import { expect, test } from 'vitest';
import { printable, printJson, printTable } from '../../src/cli/output';
import { printedBy } from './run';

const printed = (print) => printedBy(new Command().action(print), []);

test('what a terminal would obey is spelled out, and other text is kept', () => {
  expect(printable('a\x1b[2J\r\x07\x9b\u202eb')).toBe('a\\u001b[2J\\u000d\\u0007\\u009b\\u202eb');
  expect(printable('报酬\té\n👩‍🔬')).toBe('报酬\té\n👩‍🔬');
});

test('a table lines up after its cells are spelled out', async () => {
  const rows = [
    ['\x1b', '1'],
    ['x', '2'],
  ];
  expect(await printed(() => printTable(rows))).toBe('\\u001b  1\nx       2\n');
});

test('JSON keeps its value, and holds no control character', async () => {
  const value = { '\x9b2J': '\x1b\x7f\\' };
  const text = await printed(() => printJson(value));
  expect(text).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(text)).toEqual(value);
});
