import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadQuestions } from '../../src/cli/questions';
import { Rng } from '../../src/core/rng';
import { loadSearch } from '../../src/envs/search/world';
import { presetConfig } from '../../src/training/presets';

const config = presetConfig('spader-search');
const qampari = join(process.env.SAMPLES, 'questions/qampari_explore_reconstructed.jsonl');
const mintaka = join(process.env.SAMPLES, 'questions/mintaka_dev_v1.0_sample.json');

test("QAMPARI's questions load, and a search of their proofs finds answers", async () => {
  const dataset = await loadQuestions({ questions: qampari }, config);
  const { questions } = dataset.content;
  expect(questions).toHaveLength(9);
  expect(questions.flatMap(({ answers }) => answers)).toHaveLength(46);

  const world = await loadSearch(config.search, dataset);
  const task = world.createTasks(new Rng(1), 50, 'train').find(({ text }) => text.includes('Autozam'));
  const { signals } = world.start(task).step({ kind: 'search', queries: ['Autozam'] });
  // The fifth proof calls the Mazda Carol just "The Carol".
  expect(signals.found.toSorted()).toEqual([
    'Autozam AZ-1',
    'Autozam Clef',
    'Autozam Revue',
    'Autozam Scrum',
  ]);
});

test('Mintaka asks for a corpus, and keeps the questions whose answers are entities', async () => {
  await expect(loadQuestions({ questions: mintaka }, config)).rejects.toThrow('--corpus');
  const { content } = await loadQuestions({ questions: mintaka, corpus: qampari }, config);
  // Of 20, a count, a null and a boolean are skipped. QAMPARI's 9 come along with its proofs.
  expect(content.questions).toHaveLength(17 + 9);
  expect(content.questions[0].answers).toHaveLength(9);
  expect(content.questions[16].answers).toEqual([{ names: ['Breaking Dawn'] }]);
});
