import { describe, expect, test } from 'vitest';
import { ServiceError } from '../../src/core/errors';
import { dot, mean, range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { FORMULAS, inputsOf, ROWS } from '../../src/envs/circuits/formulas';
import { Belief } from '../../src/envs/inquiry/belief';
import { readReply } from '../../src/envs/inquiry/text';
import { paperInstances } from '../../src/envs/numbers/instances';
import { drawViewer, FLAT } from '../../src/envs/preferences/catalogue';
import { readEstimate } from '../../src/envs/preferences/game';
import { posteriorMean, standInUpdate } from '../../src/envs/preferences/observer';
import { cosine } from '../../src/envs/preferences/vectors';
import { findInBank, readVerdict } from '../../src/envs/puzzles/judge';
import { dealTask, splitStories, STORIES } from '../../src/envs/puzzles/stories';
import { presetConfig } from '../../src/training/presets';
import { answering, asking, loadWorld, playReplies } from './inquiry';

const TASKS = ['circuits', 'numbers', 'preferences', 'movies', 'puzzles'] as const;
const taskOf = (world, seed = 1, split = 'train') => world.createTasks(new Rng(seed), 1, split)[0];

describe('the turn protocol', () => {
  test.each([
    ['Hmm. <interact> A(1, 0, 1) </interact>', 'interact', 'A(1, 0, 1)'],
    ['<interact>x</interact> then <answer>y</answer>', 'interact', 'x'],
    ['I will use <answer> now: <answer>3, 4</answer>', 'answer', '3, 4'],
    ['<interact>x</answer>', 'none', ''],
    ['<answer>unclosed', 'none', ''],
  ])('%s', (text, tag, body) => expect(readReply(text)).toEqual({ tag, body }));

  test.each(TASKS)('%s spends a turn on a missing or invalid action, and says so', async (name) => {
    const world = await loadWorld(name);
    const [untagged, invalid] = await playReplies(world, taskOf(world), ['Let me think.', asking('')]);
    expect(untagged).toMatchObject({ reward: 0, signals: { untagged: true } });
    expect(untagged.text).toMatch(/no action[\s\S]*<interact>/);
    expect(invalid.text).toMatch(/invalid[\s\S]*<interact>/);
    expect([untagged.stop, invalid.stop]).toEqual([undefined, undefined]);
  });

  test.each(TASKS)('%s accepts the examples and the choices that it shows', async (name) => {
    const world = await loadWorld(name);
    const task = taskOf(world);
    const first = world.start(task).observe();
    const examples = world.text.rules(first).match(/<(\w+)>[\s\S]*?<\/\1>/g)!;
    expect(examples).toHaveLength(2);
    for (const reply of [...examples, ...world.text.choices(first).map((choice) => choice.reply)]) {
      const [{ last, signals }] = await playReplies(world, task, [reply]);
      expect(last).not.toBe('invalid');
      expect(signals?.badFormat).toBeUndefined();
    }
  });

  test.each([
    ['circuits', ['0, 1', '1', '1, 2, 3', '11, 1', '1.0, 2', 'A, B']],
    ['numbers', ['112', '12', '126', 'abc']],
    ['preferences', ['1, 2, 3', `${'9'.repeat(400)}, 1, 1, 1, 1, 1, 1, 1`]],
    ['movies', ['Amber Harbour', 'No such film']],
  ] as const)('%s scores a malformed answer 0', async (name, answers) => {
    const world = await loadWorld(name);
    for (const answer of answers) {
      const [turn] = await playReplies(world, taskOf(world), [answering(answer)]);
      expect(turn).toMatchObject({ reward: 0, stop: 'failure', signals: { badFormat: true } });
    }
  });

  test.each([
    [{ 'numbers.digits': 6 }, 'numbers.digits must be at most 5, the number of symbols'],
    [{ 'numbers.digits': 5, 'numbers.symbols': 10 }, 'make 30240 secrets, and the limit is 5040'],
    [{ 'numbers.digits': -1 }, 'from 1 to 7'],
    [{ 'numbers.digits': 2.5 }, 'from 1 to 7'],
    [{ 'circuits.pool': 101 }, 'from 2 to 100'],
    [{ 'preferences.seen': 1 }, 'from 2 to 40'],
  ])('%j is refused with the limit', (changes, message) => {
    expect(() => presetConfig('t3-numbers', changes)).toThrow(message);
  });
});

describe('the fallible belief', () => {
  // Four hypotheses. The first two predict the reply 1, which is given, and the first is true.
  const updated = (slip) => {
    const belief = new Belief(1, 4, 2, { slip, rng: new Rng(1) });
    belief.update(0, [1, 1, 0, 0], 1);
    return belief;
  };

  test('follows Bayes but for the floor', () => {
    const { agent, bayes, updateError } = updated(0).potentials([0]);
    expect(agent).toBeCloseTo(Math.log(2.04), 12);
    expect(bayes).toBeCloseTo(Math.log(2), 12);
    expect(updateError).toBeCloseTo(Math.log(1.02), 12);
  });

  test('is led away by a slip, while the ideal observer is not', () => {
    const { agent, bayes, updateError } = updated(1).potentials([0]);
    expect(agent).toBeCloseTo(Math.log(102), 12);
    expect(bayes).toBeCloseTo(Math.log(2), 12);
    expect(updateError).toBeCloseTo(Math.log(51), 12);
  });

  test('keeps Ψ finite after a slip on every turn of the longest episode', () => {
    const belief = updated(1);
    for (let turn = 1; turn < 40; turn++) belief.update(0, [1, 1, 0, 0], 1);
    expect(belief.potentials([0]).agent).toBeCloseTo(Math.log(2) + 40 * Math.log(50), 6);
  });

  test('rates a question by how evenly it divides the belief', () => {
    const belief = new Belief(1, 4, 2, { slip: 0, rng: new Rng(1) });
    expect(belief.divides(0, [1, 1, 0, 0])).toBeCloseTo(1, 12);
    expect(belief.divides(0, [1, 0, 0, 0])).toBeCloseTo(0.811278, 6);
    expect(belief.divides(0, [1, 1, 1, 1])).toBe(0);
  });
});

test('each circuit formula means what its truth table says, and no two mean the same', () => {
  for (const { text, table } of FORMULAS) {
    const code = text.replaceAll('not ', '!').replaceAll('and', '&&').replaceAll('or', '||');
    const evaluate = new Function('x0', 'x1', 'x2', `return Number(${code})`);
    expect(ROWS.map((row) => evaluate(...inputsOf(row)))).toEqual(table);
  }
  expect(new Set(FORMULAS.map(({ table }) => table.join(''))).size).toBe(FORMULAS.length);
  expect(FORMULAS.length).toBeGreaterThanOrEqual(100);
});

describe('GuessNumbers', () => {
  test("the paper's set has 1526 games for training and 382 others for evaluation", () => {
    const { train, test } = paperInstances();
    expect([train.length, test.length]).toEqual([1526, 382]);
    expect(new Set([...train, ...test].map((task) => JSON.stringify(task))).size).toBe(1908);
  });

  test.each([
    [1, 2],
    [2, 3],
  ])(
    '%i of %i symbols: evaluation games are unseen, and no opening is the secret',
    async (digits, symbols) => {
      const world = await loadWorld('numbers', { digits, symbols });
      const [train, test] = ['train', 'test'].map((split) =>
        range(200).map((seed) => taskOf(world, seed, split)),
      );
      const key = ({ secret, opening }) => `${secret} ${opening}`;
      expect(test.map(key).filter((game) => train.map(key).includes(game))).toEqual([]);
      expect([...train, ...test].some(({ secret, opening }) => secret === opening)).toBe(false);
    },
  );
});

describe('the movie tasks', () => {
  const viewers = (options, count) => range(count).map((seed) => drawViewer(options, new Rng(seed)));

  test('the flat guess passes about half the time', () => {
    const passes = viewers({ seen: 2, sampling: 'uniform' }, 4000).map(({ weights }) =>
      Number(cosine(FLAT, weights) > 0.88),
    );
    expect(Math.abs(mean(passes) - 0.48)).toBeLessThan(0.04);
  });

  test('the reference distributions differ as their names say', () => {
    const offsets = (sampling) =>
      viewers({ seen: 10, sampling }, 100).flatMap(({ weights, seen }) =>
        seen.map(({ scores }) => dot(scores, weights) - dot(FLAT, weights)),
      );
    expect(Math.abs(mean(offsets('uniform')))).toBeLessThan(0.1);
    expect(mean(offsets('favourites'))).toBeGreaterThan(0.4);
    expect(Math.abs(mean(offsets('extremes')))).toBeLessThan(0.1);
    expect(mean(offsets('extremes').map(Math.abs))).toBeGreaterThan(
      1.5 * mean(offsets('uniform').map(Math.abs)),
    );
  });

  test('the largest catalogue has no title twice', () => {
    const [{ seen, unseen }] = viewers({ seen: 40, unseen: 40, sampling: 'uniform' }, 1);
    expect(new Set([...seen, ...unseen].map(({ name }) => name)).size).toBe(80);
  });

  test('an estimate keeps its signs, and may be written in brackets', () => {
    expect(readEstimate('Guess: [0.5, -0.25, .5, 1, 0, 1e-2, 0.3, 0.4].')).toEqual([
      0.5, -0.25, 0.5, 1, 0, 0.01, 0.3, 0.4,
    ]);
  });

  test('the reference updates match hand calculation', () => {
    const outcome = { difference: [1, -1, 0, 0, 0, 0, 0, 0], sign: 1 };
    expect(standInUpdate(FLAT, outcome).slice(0, 3)).toEqual([
      expect.closeTo(5 / 6),
      expect.closeTo(1 / 6),
      0.5,
    ]);
    // Half a normal of variance 1/6 has the mean √(1/6 · 2/π), which the two weights share.
    const shift = Math.sqrt(1 / (3 * Math.PI)) / 2;
    expect(posteriorMean([outcome]).slice(0, 3)).toEqual([
      expect.closeTo(0.5 + shift, 4),
      expect.closeTo(0.5 - shift, 4),
      0.5,
    ]);
    expect(posteriorMean([outcome, outcome])).toEqual(posteriorMean([outcome]));
  });
});

describe('SituationPuzzles', () => {
  test('there are at least 20 stories, and those for evaluation never appear in training', () => {
    const { train, test } = splitStories();
    expect([train.length, test.length]).toEqual([18, 6]);
    expect(new Set([...train, ...test].map(({ surface }) => surface)).size).toBe(24);
  });

  test('the rule judge knows every question of every bank, however it is cased', () => {
    for (const story of STORIES) {
      const task = dealTask(story, 16, new Rng(1));
      expect(task.cards.map(({ question }) => findInBank(question.toUpperCase().slice(0, -1), task))).toEqual(
        range(24),
      );
    }
  });

  test.each([
    ['Did the roof leak?', 'Yes'],
    ['does the librarian dislike red', 'No'],
    ["Didn't the library roof leak?", 'Unknown'],
    ['Was there a dragon?', 'Unknown'],
  ])('the rule judge answers "%s" with %s', async (question, verdict) => {
    const [turn] = await playReplies(await loadWorld('puzzles'), dealTask(STORIES[1], 12, new Rng(1)), [
      asking(question),
    ]);
    expect(turn.signals).toEqual({ verdict, stalled: verdict === 'Unknown' });
  });

  test('until it asks, the policy cannot tell one statement from another', async () => {
    const world = await loadWorld('puzzles');
    const agent = world.createAgent(world.start(taskOf(world)).observe(), [], new Rng(1));
    const rows = [];
    agent.act(
      ({ features, candidates, describe }) => {
        rows.push(new Float32Array(features.names.length));
        describe(candidates[0], rows.at(-1));
        return candidates[0];
      },
      { turn: 0, stepLimit: 15, mustAnswer: true },
    );
    expect(rows).toHaveLength(20);
    expect(new Set(rows.map(String)).size).toBe(1);
  });

  test.each([
    ['Yes', 'Yes'],
    ['**No.** He is not.', 'No'],
    ['<think>No, wait.</think>\nyes', 'Yes'],
    ['The answer is no.', 'No'],
    ['I have no idea', 'Unknown'],
    ['', 'Unknown'],
  ])('a model\'s "%s" is read as %s', (reply, verdict) => expect(readVerdict(reply)).toBe(verdict));

  test('a model as judge is told the solution, which the player is not, nor the bank', async () => {
    const prompts = [];
    const world = await loadWorld('puzzles', {}, { judge: async (prompt) => (prompts.push(prompt), 'No.') });
    const task = taskOf(world);
    const [turn] = await playReplies(world, task, [asking('Was there a dragon?')]);
    expect(turn.signals.verdict).toBe('No');
    expect(prompts).toEqual([expect.stringContaining(task.bottom)]);
    const rules = world.text.rules(world.start(task).observe());
    expect(task.cards.filter(({ statement }) => rules.includes(statement))).toEqual([]);
  });

  test("a judge's failure reaches the runner", async () => {
    const world = await loadWorld('puzzles', {}, { judge: () => Promise.reject(new ServiceError('down')) });
    await expect(playReplies(world, taskOf(world), [asking('Why?')])).rejects.toThrow(ServiceError);
  });
});
