import { expect, test } from 'vitest';
import { Rng } from '../../src/core/rng';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { readStories } from '../../src/logs/read/stories';

const STORY = {
  surface: 'The café is shut.',
  bottom: 'Mice chewed the cable, so the oven broke.',
  story_tree: {
    children: [
      { value: 'The oven broke.', key_question: 'Did a machine fail?' },
      { value: 'Mice chewed the cable.', key_question: 'Was it an animal?' },
    ],
  },
};

async function begin(resources) {
  const { load, options } = ENVIRONMENTS.puzzles;
  const { createTasks, start, text } = await load(options.parse({}), resources);
  const [task] = createTasks(new Rng(1), 1, 'train');
  const game = start(task);
  const ask = async (question) => {
    await game.step(text.parse(`<interact>${question}</interact>`));
    return text.observation(game.observe(), { turn: 1, stepLimit: 15, mustAnswer: false });
  };
  return { task, ask, opening: text.rules(game.observe()) + JSON.stringify(text.choices(game.observe())) };
}

test("a fact of the user's story is told only after its question is asked", async () => {
  const { opening, ask } = await begin({ dataset: readStories(JSON.stringify(STORY), 'own.json') });
  expect(opening).toContain('- Was it an animal?\n');
  expect(opening).not.toMatch(/mice|chewed|cable|oven|broke/i);
  expect(await ask('was it an animal')).toBe('Turn 2 of 15. was it an animal Yes. Mice chewed the cable.');
  expect(await ask('Was it Tuesday?')).toBe('Turn 2 of 15. Was it Tuesday? Unknown.');
});

test('a built-in story lists its facts among as many red herrings', async () => {
  const { task, opening } = await begin({});
  const listed = task.cards.filter(({ statement }) => opening.includes(`(${statement})`));
  const count = (wanted) => listed.filter(({ verdict }) => verdict === wanted).length;
  expect([count('Yes'), count('No')]).toEqual([4, 4]);
});
