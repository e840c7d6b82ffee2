import { expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { drawTask } from '../../src/envs/faults/game';
import { asking, firstCut, loadWorld, playReplies, rewardFor, ruleContext } from './inquiry';

const task = { kinds: ['wire', 'capacitor', 'resistor', 'wire'], broken: 2 };

test('only the meter that fits a part rules anything out', async () => {
  const tests = ['volts', 'ohms', 'tap', 'Farads', 'amps', 'ohms', 'ohms'];
  const turns = await playReplies(await loadWorld('faults'), task, tests.map(asking));
  expect(turns.at(-1).board.trail.map(({ measure }) => measure)).toEqual([4, 3, 3, 3, 2, 2, 1, 1]);
  expect(turns.map(({ signals }) => signals.stalled)).toEqual([false, true, true, false, true, false, true]);
  expect(turns[2].board.picture).toMatchObject({ at: 1, found: false, tried: ['ohms', 'tap'] });
  expect(turns[3].text).toContain('Part 2 is ok. Part 3 is a resistor.');
  expect(turns[5].text).toContain('Part 3, a resistor, is broken.');
  expect(firstCut(turns, ruleContext('faults'))).toBeNull();
});

test.each([4, 5, 24])('a row of %i begins with a third of sound wires, in both splits', (parts) => {
  const lead = { 4: 1, 5: 1, 24: 8 }[parts];
  const rng = new Rng(1);
  const tasks = ['train', 'test'].flatMap((split) => range(100).map(() => drawTask(parts, split, rng)));
  expect(new Set(tasks.map(({ broken }) => broken))).toEqual(new Set(range(parts).slice(lead)));
  expect(new Set(tasks.flatMap(({ kinds }) => kinds.slice(0, lead)))).toEqual(new Set(['wire']));
});

test('T3 cuts at the third test in a row that shows nothing', async () => {
  const tests = ['volts', 'ohms', 'twist', 'blow', 'press'];
  const turns = await playReplies(await loadWorld('faults'), task, tests.map(asking));
  expect(firstCut(turns, ruleContext('faults'))).toBe(4);
});

test.each([
  ['3', 1],
  ['2', 0],
  ['0', 0],
  ['5', 0],
  ['3 4', 0],
])('the answer %s scores %d', async (answer, reward) => {
  expect(await rewardFor(await loadWorld('faults'), task, answer)).toBe(reward);
});
