import type { BriefText } from '../contract';
import { inquiryBrief } from '../inquiry/brief';
import type { Reply, Seen } from '../inquiry/game';
import { readyGuesses, type GuessResult, type NumbersGiven } from './game';
import { spaceOf, writeMatch, type Size } from './space';

const spaced = (guess: string): string => [...guess].join(' ');

/** For games of these sizes. */
export function numbersBrief(sizes: Size[]): BriefText<Seen<NumbersGiven, GuessResult>, Reply> {
  const digits = Math.max(...sizes.map((size) => size.digits));
  const wordsFor = (size: Size): string[] => [
    ...size.symbols,
    ...spaceOf(size).replies.map(writeMatch),
    `${size.digits}-of-${size.symbols.length}`,
  ];
  return inquiryBrief({
    words: ['numbers', 'guess', 'gives', ...sizes.flatMap(wordsFor)],
    longest: { opening: 2, first: digits + 3, body: digits },
    legend: ({ digits, symbols }) =>
      `Find a secret number of ${digits} different digits, taken from ${[...symbols].join(', ')}. The first guess is made for you.
Feedback xAyB means that x digits of a guess are in the right place, and y others occur in the secret but elsewhere.
To guess: ask ${spaced(symbols.slice(0, digits))}
To answer: answer ${spaced(symbols.slice(-digits))}`,
    opening: ({ digits, symbols }) => `numbers ${digits}-of-${symbols.length}`,
    first: ({ opening }) => `guess ${spaced(opening.guess)} gives ${writeMatch(opening)}`,
    feedback: writeMatch,
    bodyOf: (_, words) => words.join(' '),
    wordsOf: ({ body }) => spaced(body.replace(/[\s,]/g, '')),
    questions: readyGuesses,
    answers: readyGuesses,
  });
}
