/** Values from running the T3 authors' and AR-Bench's code. Each file states its provenance. */
import { describe, expect, test } from 'vitest';
import { spaceOf } from '../../src/envs/numbers/space';
import { characterF1, wordF1 } from '../../src/envs/puzzles/score';
import circuits from '../vectors/t3-circuit-decoding.json';
import numbers from '../vectors/t3-guess-numbers.json';
import preferences from '../vectors/t3-preference-estimation.json';
import puzzles from '../vectors/t3-situation-puzzles.json';
import { asking, firstCut, loadWorld, playReplies, rewardFor, ruleContext } from './inquiry';

describe('CircuitDecoding', () => {
  test.each(circuits.cases)('case $id', async (vector) => {
    const world = await loadWorld('circuits');
    const pool = vector.pool.map((text, index) => ({
      text,
      table: [...vector.truthTables[index]].map(Number),
    }));
    const task = { pool, hidden: vector.hidden.map((index) => index - 1) };
    const turns = await playReplies(
      world,
      task,
      vector.steps.map((step) => asking(step.query)),
    );
    expect(
      turns.map(({ last, board, signals }, index) => ({
        query: vector.steps[index].query,
        output: last === 'invalid' ? null : last.output,
        candidatesAfter: board.picture.survivors.map((indices) => indices.length),
        stalled: signals.stalled,
      })),
    ).toEqual(vector.steps);

    const cut = (counting) => firstCut(turns, ruleContext('circuits', { window: vector.k, counting }));
    expect(cut('in-total')).toBe(vector.truncateAtStepCumulative);
    expect(cut('in-a-row')).toBe(vector.truncateAtStepConsecutive);
    for (const { indices, reward } of vector.answers)
      expect(await rewardFor(world, task, indices.join(', '))).toBeCloseTo(reward, 9);
  });
});

describe('GuessNumbers', () => {
  test.each(numbers.cases)('case $id', async ({ length, symbols, secret, steps, ...vector }) => {
    const task = { digits: length, symbols, secret, opening: steps[0].guess };
    const world = await loadWorld('numbers');
    const turns = await playReplies(
      world,
      task,
      steps.slice(1).map((step) => asking(step.guess)),
    );
    const { picture, trail } = turns.at(-1).board;
    expect(spaceOf(task).secrets).toHaveLength(vector.initialCandidates);
    expect(
      picture.guesses.map(({ ruledOut, ...result }, index) => ({
        ...result,
        wasCandidate: !ruledOut,
        candidatesAfter: trail[index].measure,
      })),
    ).toEqual(steps);
    // The vectors count the opening guess as step 1.
    expect(firstCut(turns, ruleContext('numbers'))).toBe(vector.truncateAtStep && vector.truncateAtStep - 1);
  });
});

describe('PreferenceEstimation and MovieRecommendation', () => {
  const moviesOf = (table) => Object.entries(table).map(([name, scores]) => ({ name, scores }));
  const near = (value) => (value === null ? undefined : expect.closeTo(value, 9));

  test.each(preferences.cases)('case $id', async (vector) => {
    const task = { weights: vector.weights, seen: moviesOf(vector.seen), unseen: moviesOf(vector.unseen) };
    const replies = vector.steps.map(({ estimate, pair }) =>
      asking(`Guess: ${estimate.join(',')}\nQuestion: Would you prefer ${pair[0]} over ${pair[1]}?`),
    );
    for (const name of ['preferences', 'movies'] as const) {
      const turns = await playReplies(await loadWorld(name, { turns: vector.maxTurns }), task, replies);
      vector.steps.forEach(({ answer, cosine, move }, index) => {
        const { last, signals, metrics } = turns[index];
        expect([last.verdict ?? null, signals.move]).toEqual([answer, near(move)]);
        if (cosine !== null) expect(metrics.cosine).toEqual(near(cosine));
      });
      expect(firstCut(turns, ruleContext(name, { window: vector.k }))).toBe(vector.truncateAtStepGroundTruth);
      const free = ruleContext(name, { signal: 'movement', threshold: vector.epsilon });
      expect(firstCut(turns, free)).toBe(vector.truncateAtStepGroundTruthFree);
    }
    for (const { estimate, reward } of vector.peAnswers)
      expect(await rewardFor(await loadWorld('preferences'), task, estimate.join(', '))).toBe(reward);
    for (const { movie, reward } of vector.mrAnswers)
      expect(await rewardFor(await loadWorld('movies'), task, movie)).toBe(reward);
  });
});

describe('SituationPuzzles', () => {
  test.each(puzzles.cases)('case $id', async ({ prediction, reference, judge, ...vector }) => {
    expect(wordF1(prediction, reference)).toBeCloseTo(vector.f1Word, 9);
    expect(characterF1(prediction, reference)).toBeCloseTo(vector.f1Char, 9);

    const verdicts = [...judge];
    const world = await loadWorld('puzzles', {}, { judge: async () => verdicts.shift()! });
    const task = { surface: 'A scene.', bottom: reference, cards: [] };
    const turns = await playReplies(
      world,
      task,
      judge.map(() => asking('Is it so?')),
    );
    expect(firstCut(turns, ruleContext('puzzles'))).toBe(vector.truncateAtStep);
    expect(await rewardFor(world, task, prediction)).toBeCloseTo(vector.f1Word, 9);
  });
});
