import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pairs } from '../../src/logs/diagnose/behaviours/pairs';
import { ASCII, UNICODE } from '../../src/logs/diagnose/behaviours/words';

const unit = fc.constantFrom(..."ab1_ .-'’!?#*/é²\u0301語𝒳😀\0", '\ud835');

test.each([
  ['Unicode', UNICODE, /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*(?:[.'’-][\p{L}\p{N}\p{M}_]+)*|[!?#*]{3,}/gu],
  ['ASCII', ASCII, /\w+(?:[.'-]\w+)*|[!?#*]{3,}/g],
])(
  'the %s scanner finds the words that a regular expression does, and its hashes tell them apart',
  (_, alphabet, pattern) => {
    const [byWord, byHashes] = [new Map<string, string>(), new Map<string, string>()];
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (text) => {
        const found: [number, string][] = [];
        alphabet.scan(text, (start, end, ...pair) => {
          const [word, hashes] = [text.slice(start, end), pair.join()];
          found.push([start, word]);
          expect([byWord.get(word) ?? hashes, byHashes.get(hashes) ?? word]).toEqual([hashes, word]);
          byWord.set(word, hashes);
          byHashes.set(hashes, word);
        });
        expect(found).toEqual([...text.matchAll(pattern)].map((match) => [match.index, match[0]]));
      }),
      { numRuns: 500 },
    );
  },
);

test('pairs keep their values as the table grows', () => {
  const pairs = new Pairs();
  const keys = fc.sample(fc.integer(), { numRuns: 3000, seed: 1 }).map((key, at) => [key, at - 1500]);
  keys.forEach(([a, b], at) => pairs.add(a, b, at - 1));
  expect(keys.map(([a, b]) => pairs.get(a, b))).toEqual(keys.map((_, at) => at - 1));
  expect(pairs.get(0, 2000)).toBeUndefined();
});
