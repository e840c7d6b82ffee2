import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reasonToCut } from '../../src/algorithms/truncation/rule';
import { TextIndex } from '../../src/algorithms/truncation/similarity';
import { trapStart } from '../../src/experiments/beliefs/trap';
import { mean, range } from '../../src/core/math';
import { firstCut, ruleContext } from '../envs/inquiry';

const stalls = (flags) => [...flags].map((flag) => ({ signals: { stalled: flag === 'x' } }));
const moves = (values) => values.map((move) => ({ signals: { move } }));

describe('T3', () => {
  test.each([
    ['circuits', 3],
    ['numbers', 1],
    ['preferences', 2],
    ['movies', 2],
    ['puzzles', 5],
  ] as const)("%s has the paper's window of %i", (name, window) => {
    expect(firstCut(stalls('.xxxxxx'), ruleContext(name))).toBe(1 + window);
  });

  test('progress resets the count in a row, but not the count in total', () => {
    const turns = stalls('xx.x.xxx');
    expect(firstCut(turns, ruleContext('circuits'))).toBe(8);
    expect(firstCut(turns, ruleContext('circuits', { counting: 'in-total' }))).toBe(4);
    expect(reasonToCut(turns, ruleContext('circuits'))).toBe('queries that ruled out no formula: 3 in a row');
  });

  test('it cuts where the first run of k stalls ends', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^[.x]{0,20}$/), fc.integer({ min: 1, max: 5 }), (flags, window) => {
        const start = flags.indexOf('x'.repeat(window));
        expect(firstCut(stalls(flags), ruleContext('circuits', { window }))).toBe(
          start < 0 ? null : start + window,
        );
      }),
    );
  });

  test('the movement rule needs four moves whose mean is strictly below ε', () => {
    const context = ruleContext('preferences', { signal: 'movement', threshold: 0.25 });
    expect(firstCut(moves([undefined, 0, 0, 0]), context)).toBeNull();
    expect(firstCut(moves([undefined, 1, 0, 0, 0, 0.75]), context)).toBe(6);
  });

  test('no rule is checked on an exempt turn', () => {
    const turns = [
      { action: 'a', signals: { stalled: true } },
      { action: 'a', signals: { stalled: true, exempt: true } },
    ];
    for (const rule of ['t3', 'redundancy', 'random'])
      expect(reasonToCut(turns, ruleContext('preferences', { rule, probability: 1 }))).toBeUndefined();
  });
});

describe('the other rules', () => {
  test('none never cuts', () =>
    expect(firstCut(stalls('xxxxx'), ruleContext('numbers', { rule: 'none' }))).toBeNull());

  test('random cuts at its probability, whatever the progress', () => {
    const context = ruleContext('circuits', { rule: 'random', probability: 0.2 });
    expect(mean(range(5000).map(() => Number(reasonToCut(stalls('.'), context) !== undefined)))).toBeCloseTo(
      0.2,
      1.5,
    );
  });

  test('redundancy cuts a repeat, but not the same digits in another order', () => {
    const turns = ['A(1, 0, 1)', 'A(0, 1, 1)', 'B(1, 0, 1)', 'a(0,1,1)'].map((body) => ({
      action: `<interact>${body}</interact>`,
    }));
    const context = ruleContext('circuits', { rule: 'redundancy' });
    expect(firstCut(turns, context)).toBe(4);
    expect(reasonToCut(turns, context)).toMatch(/wording of turn 2/);
  });

  test('lexical similarity is the cosine over words and neighbouring pairs', () => {
    // Each has five terms; they share "red" and the pair that opens with it.
    const lexicalSimilarity = (one, other, index = new TextIndex()) => index.add(one) && index.add(other)[0];
    expect(lexicalSimilarity('red fox', 'red hen')).toBeCloseTo(2 / 5, 12);
    expect(lexicalSimilarity('Is he ill?', 'is he ill')).toBeCloseTo(1, 12);
    expect(lexicalSimilarity('big', 'large')).toBe(0);
  });
});

test.each([
  ['steady progress', [4, 3, 2, 1.5], undefined],
  ['a stall after progress', [4, 3, 2, 2, 2], 2],
  ['one stalled turn', [4, 3, 2, 2], undefined],
  ['a slip on the last turn', [4, 3, 6], 1],
  ['a slip that is only partly undone', [4, 2, 6, 5, 3], 1],
  ['a slip that is overcome', [4, 2, 6, 3, 1], undefined],
  ['idling once the truth is found', [4, 0.1, 0.1, 0.1], undefined],
  ['no question asked', [4], undefined],
])('the trap in %s', (_, psi, start) => expect(trapStart(psi)).toBe(start));
