import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors';
import { Rng } from '../../src/core/rng';
import { readStories } from '../../src/logs/read/stories';
import { answering, asking, loadWorld, playReplies } from '../envs/inquiry';

const story = (index) => ({
  index,
  surface: `Café ${index} is shut.`,
  bottom: 'The oven broke. A mouse chewed the cable.',
  key_question: ['Did the oven break?', 'Was it a mouse?'],
  story_tree: {
    value: 'The café is shut.',
    children: [
      {
        value: 'The oven broke.',
        based_question: 'Why?',
        key_question: 'Did the oven break?',
        children: [{ value: 'A mouse chewed the cable.', key_question: 'Was it a mouse?', children: [] }],
      },
    ],
  },
});
const STORIES = [1, 2, 3, 4].map(story);
const EXPECTED = STORIES.map(({ surface, bottom }) => ({
  surface,
  bottom,
  facts: [
    { statement: 'The oven broke.', question: 'Did the oven break?' },
    { statement: 'A mouse chewed the cable.', question: 'Was it a mouse?' },
  ],
}));

test.each([
  ['an array', JSON.stringify(STORIES)],
  ['an array saved on Windows', `\uFEFF${JSON.stringify(STORIES, null, 2).replaceAll('\n', '\r\n')}\r\n`],
  ['one story a line', `\n${STORIES.map((one) => JSON.stringify(one)).join('\r\n\r\n')}\n`],
])('reads %s', (_, text) => {
  expect(readStories(text, 'sp.json')).toEqual({
    environment: 'puzzles',
    name: 'sp.json',
    content: EXPECTED,
  });
});

test('reads a single story', () => {
  expect(readStories(JSON.stringify(STORIES[0], null, 2), 'sp.json').content).toEqual([EXPECTED[0]]);
});

test.each([
  ['', 'sp.json holds no stories'],
  ['[]', 'sp.json holds no stories'],
  ['[{"surface": "a"', 'sp.json is not valid JSON'],
  [`${JSON.stringify(story(1))}\n{"surface"`, 'Story 2 of sp.json is not valid JSON'],
  ['[{"surface": "a", "bottom": "b"}, {"surface": "a"}]', 'Story 2 of sp.json: "bottom" must be text'],
  ['[{"surface": " ", "bottom": "b"}]', '"surface" must not be empty'],
  ['["1234"]', 'Story 1 of sp.json must be an object'],
  [JSON.stringify(Array(5001).fill(0)), 'the limit is 5000'],
  [' '.repeat(20_000_001), 'the limit for stories is 20 MB'],
])('refuses bad file %#', (text, message) => {
  expect(() => readStories(text, 'sp.json')).toThrow(InputError);
  expect(() => readStories(text, 'sp.json')).toThrow(message);
});

test('loaded stories are judged by their trees, and the last quarter is held out', async () => {
  const world = await loadWorld('puzzles', {}, { dataset: readStories(JSON.stringify(STORIES), 'sp.json') });
  const scenes = (split) => new Set(world.createTasks(new Rng(1), 40, split).map((task) => task.surface));
  expect(scenes('test')).toEqual(new Set(['Café 4 is shut.']));
  expect(scenes('train')).toEqual(new Set(STORIES.slice(0, 3).map(({ surface }) => surface)));
  const [task] = world.createTasks(new Rng(1), 1, 'train');
  const [asked, answered] = await playReplies(world, task, [
    asking('Was it a mouse?'),
    answering('The oven broke.'),
  ]);
  expect(asked.signals.verdict).toBe('Yes');
  expect(answered.reward).toBeCloseTo((2 * 3) / (3 + 8), 12);
});

test('a story without a tree needs a model as judge', async () => {
  const dataset = readStories('{"surface": "a", "bottom": "b"}', 'sp.json');
  await expect(loadWorld('puzzles', {}, { dataset })).rejects.toThrow('only a model can judge it');
  const world = await loadWorld('puzzles', {}, { dataset, judge: async () => 'Yes' });
  expect(world.createTasks(new Rng(1), 1, 'test')).toMatchObject([{ surface: 'a', bottom: 'b' }]);
});

test('a dataset of another shape is refused', async () => {
  const dataset = { environment: 'puzzles', name: 'x.json', content: [{ question: 'a' }] };
  await expect(loadWorld('puzzles', {}, { dataset })).rejects.toThrow('x.json is not a list of stories');
});
