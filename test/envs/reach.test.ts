import { expect, test } from 'vitest';
import { reachOf, reachWarnings } from '../../src/envs/search/reach';

const setOf = (text, answers, passages) => ({
  questions: [{ text, answers: answers.map((names) => ({ names: [names].flat() })), split: 'train' }],
  passages: passages.map(([title, text]) => ({ title, text })),
});

test('an answer is found as whole words, and named as a title or a capitalised name', () => {
  const answers = ['Phobos', ['Mars II', 'Deimos'], 'red dust', 'Niger', 'New York'];
  const reach = reachOf(
    setOf('Which moons orbit Mars?', answers, [
      ['Phobos', 'A moon under red dust.'],
      ['', 'It is Deimos that they saw from Nigeria, with something new'],
    ]),
  );
  expect(reach).toEqual({ answers: 5, found: 3, named: 2, unsearchable: 0 });
});

test.each([
  [
    'lower-case answers',
    setOf('Which fruits are red?', ['cherry'], [['', 'The cherry is a red fruit.']]),
    /cannot name 1/,
  ],
  [
    'another corpus',
    setOf('Which moons orbit Mars?', ['Phobos'], [['Io', 'A moon of Jupiter.']]),
    /cannot find 1/,
  ],
  [
    'Chinese text',
    setOf('火星有哪些卫星？', ['火卫一'], [['火卫一', '火卫一是火星的卫星。']]),
    /spaces between the words/,
  ],
])('%s get a warning that names the cause', (_, set, cause) => {
  expect(reachOf(set).named).toBe(0);
  expect(reachWarnings(reachOf(set))[0]).toMatch(cause);
});

test('a set that can be answered gets none', () => {
  expect(reachWarnings(reachOf(setOf('Moons of Mars?', ['Phobos'], [['Phobos', 'A moon.']])))).toEqual([]);
});
