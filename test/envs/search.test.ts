import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Rng } from '../../src/core/rng';
import { turnReward, turnsOf } from '../../src/core/rollout';
import { normaliseName } from '../../src/envs/search/words';
import { Bm25 } from '../../src/envs/search/bm25';
import { termOf } from '../../src/envs/search/terms';
import data from '../../src/envs/search/wordnet.data.json';
import { loadSearch } from '../../src/envs/search/world';
import { startBackend } from '../../src/training/backend';
import { train } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';

const PASSAGES = [
  { title: 'Nigeria', text: 'A country on the Gulf of Guinea.' },
  { title: 'Mali', text: 'A country beside Niger.' },
  { title: 'Chad', text: 'A landlocked state with a lake.' },
];
const GOLD = [['Niger'], ['Mali'], ['Chad', 'Tchad'], ['Burkina Faso']];

function datasetOf(gold = GOLD, passages = PASSAGES, text = 'Which countries are in the Sahel?') {
  const questions = [{ text, answers: gold.map((names) => ({ names })), split: 'train' }];
  return { environment: 'search', name: 'own.jsonl', content: { questions, passages } };
}

async function open(dataset = datasetOf(), turns = 16) {
  const world = await loadSearch({ turns, queries: 3 }, dataset);
  const game = world.start(world.createTasks(new Rng(1), 1, 'train')[0]);
  const say = (reply) => game.step(world.text.parse(reply, game.observe()));
  return {
    game,
    say,
    search: (...queries) => say(`<search>${JSON.stringify(queries)}</search>`),
    answer: (...names) => say(`<answer>${JSON.stringify(names)}</answer>`),
  };
}

describe('BM25', () => {
  const untitled = (...texts) => new Bm25(texts.map((text) => ({ title: '', text })));

  test('scores as by hand, with k1 = 0.9 and b = 0.4', () => {
    // The mean length is 2. "river" is in 2 of 3 passages, so its weight is ln 1.6.
    expect(untitled('river', 'river river delta', 'old town').rank('the rivers')).toEqual([
      { passage: 1, score: expect.closeTo((Math.log(1.6) * 2 * 1.9) / (2 + 0.9 * 1.2), 9) },
      { passage: 0, score: expect.closeTo((Math.log(1.6) * 1.9) / (1 + 0.9 * 0.8), 9) },
    ]);
  });

  test('returns the best five, the earlier of equals first', () => {
    const index = untitled(...Array(7).fill('river bank'), 'river delta');
    expect(index.search('river delta')).toEqual([7, 0, 1, 2, 3]);
  });

  test('a plural finds its singular', () => {
    const plurals = ['Cities', 'volcanoes', 'statesmen', 'actresses', 'churches', 'rivers'];
    expect(plurals.map(termOf)).toEqual(['city', 'volcano', 'statesman', 'actress', 'church', 'river']);
  });
});

describe('discovery', () => {
  test("counts whole words of passages, and never the query's echo", async () => {
    const { search } = await open();
    expect(search('Guinea Burkina Faso').signals).toEqual({ found: [], queries: 1, stalled: true });
    expect(search('beside', 'lake').signals).toMatchObject({ queries: 2, stalled: false });
    const again = search('beside').signals;
    expect([again.found.toSorted(), again.stalled]).toEqual([['Mali', 'Niger'], true]);
  });

  test('a turn shows at most 10,000 characters, filled rank by rank', async () => {
    const long = (title, word) => ({ title, text: `${word} ${'x'.repeat(3000)}` });
    const passages = [long('r1', 'red'), long('r2', 'red'), long('r3', 'red'), long('b1', 'blue')];
    const { game, search } = await open(datasetOf(GOLD, passages));
    search('red', 'blue');
    expect(game.observe().results.map(({ title }) => title)).toEqual(['r1', 'b1', 'r2']);
  });
});

describe('the answer', () => {
  test('names are compared without case, punctuation or articles, but with accents', () => {
    const names = ['The  Hague', 'St. John’s', 'Stratford–on-Avon', 'Bogotá', 'The The'];
    expect(names.map(normaliseName)).toEqual(['hague', 'st johns', 'stratfordonavon', 'bogotá', 'the the']);
  });

  test('two aliases count twice in precision and once in recall', async () => {
    const { game, search, answer } = await open();
    search('country');
    const step = answer('chad', 'Chad', 'Tchad', 'MALI', 'Nigeria');
    expect(step).toEqual({ reward: expect.closeTo(0.6, 9), stop: 'success' });
    expect(game.metrics()).toMatchObject({
      precision: 0.75,
      recall: 0.5,
      retrievedRecall: 0.5,
      searches: 1,
      validEntities: 2,
      // The head is Niger and Mali, which the question itself retrieves.
      headRecall: 0.5,
      tailRecall: 0.5,
      // Everything retrieved: Nigeria, Gulf of Guinea, Mali, Niger.
      retrievedF1: 0.5,
    });
  });

  test.each([
    '<answer>["Mali"]',
    '["Mali"]</answer>',
    '<answer>Mali</answer>',
    '<think>a<think>b</think></think><answer>["Mali"]</answer>',
    '<think>a<answer>["Mali"]</answer>',
    'a</think><answer>["Mali"]</answer>',
  ])('%s is malformed', async (reply) => {
    expect((await open()).say(reply)).toEqual({ reward: 0, stop: 'malformed', signals: { badFormat: true } });
  });

  test('an empty list is well-formed, and tags inside a thought are ignored', async () => {
    expect((await open()).answer()).toEqual({ reward: 0, stop: 'failure' });
    const reply = '<think>Not <search>["x"]</search>.</think>\n<answer>["Mali"]</answer>';
    expect((await open()).say(reply).reward).toBeCloseTo(0.4, 9);
  });

  test('an unreadable search costs a turn, and a search on the last turn is a missing answer', async () => {
    const { say, search } = await open(datasetOf(), 3);
    expect(say('<search>rivers</search>')).toEqual({ reward: 0, signals: { stalled: true } });
    expect(search('a', 'b', 'c', 'd')).toEqual({ reward: 0, signals: { stalled: true } });
    expect(search('country').signals).toEqual({ badFormat: true });
  });
});

describe('bad input', () => {
  test('an empty query and one with no hits return nothing', async () => {
    const { game, search } = await open();
    expect(search('', 'zzz').signals.found).toEqual([]);
    expect(game.observe().results).toEqual([]);
  });

  test.each([
    ['an empty gold set', datasetOf([])],
    ['a question with no hits', datasetOf(GOLD, PASSAGES, 'Which quasars?')],
    ['a question and a passage without words', datasetOf(GOLD, [{ title: '', text: '…' }], 'Who?')],
  ])('%s trains without NaN', async (_, dataset) => {
    await startBackend('wasm');
    const config = presetConfig('spader-search', {
      updates: 2,
      'batch.groups': 2,
      'evaluation.rollouts': 20,
    });
    const { checkpoint, after, samples } = await train({ config, dataset }, { withSamples: true });
    const numbers = [
      ...checkpoint.policy.network.weights,
      ...Object.values(after.metrics),
      ...samples.flatMap(({ group }) => group.rollouts.flatMap(turnsOf).map(turnReward)),
    ];
    expect(numbers.filter((number) => !Number.isFinite(number))).toEqual([]);
  });

  test("a damaged run file's questions are refused by name", async () => {
    await expect(open({ ...datasetOf(), content: {} })).rejects.toThrow(
      'own.jsonl is not a set of questions',
    );
  });
});

describe('WordNet', () => {
  const within = (split) => data.questions.filter((question) => question.split === split);

  test('has 7,742 entities, each with a title of its own, and 200 or more questions of 8 to 40 answers', () => {
    expect(new Set(data.entries.map(([title]) => normaliseName(title))).size).toBe(7742);
    expect(data.questions.length).toBeGreaterThanOrEqual(200);
    expect(data.questions.filter(({ answers }) => answers.length < 8 || answers.length > 40)).toEqual([]);
  });

  test('gold comes from the graph: the Chao Phraya is in Asia, though its passage does not say so', () => {
    const { answers } = data.questions.find(({ text }) => text === 'Which rivers are in Asia?');
    const [, , text] = answers.map((at) => data.entries[at]).find(([title]) => title === 'Chao Phraya');
    expect(answers).toHaveLength(20);
    expect(text).not.toContain('Asia');
  });

  test.each(['scope', 'answers'])('evaluation shares no %s with training', (field) => {
    const trained = new Set(within('train').flatMap((question) => question[field]));
    const heldOut = within('test').flatMap((question) => question[field]);
    expect(heldOut.length).toBeGreaterThan(50);
    expect(heldOut.filter((value) => trained.has(value))).toEqual([]);
  });

  test("ships with Princeton's notice", () => {
    expect(data.notice).toContain('WordNet 3.1 Copyright 2011 by Princeton University');
    expect(readFileSync('public/wordnet-license.txt', 'utf8')).toBe(data.notice);
  });
});

test('a short run of the preset raises held-out recall and F1', async () => {
  await startBackend('wasm');
  const { before, after } = await train({
    config: presetConfig('spader-search', { updates: 35, 'evaluation.rollouts': 200 }),
  });
  expect(after.recall - before.recall).toBeGreaterThan(0.15);
  expect(after.f1).toBeGreaterThan(Math.max(before.f1, after.metrics.retrievedF1));
});
