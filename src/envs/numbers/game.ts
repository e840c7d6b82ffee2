import { range } from '../../core/math';
import type { Inquiry } from '../inquiry/game';
import { compare, spaceOf, type Match, type Size } from './space';

export interface NumbersTask extends Size {
  secret: string;
  /** A first guess, made for the player. Never the secret. */
  opening: string;
}

export type GuessResult = Match & { guess: string };

export interface NumbersGiven extends Size {
  opening: GuessResult;
}

export interface NumbersPicture extends Size {
  secret: string;
  guesses: (GuessResult & { ruledOut: boolean })[];
  /** The first few of the secrets that fit all feedback. */
  survivors: string[];
}

/** As many as a board or a row of buttons has room for. */
export const SECRETS_SHOWN = 60;

export function numbersInquiry(task: NumbersTask): Inquiry<NumbersGiven, GuessResult, NumbersPicture> {
  const { digits, symbols, secret, opening } = task;
  const space = spaceOf(task);
  const guesses: NumbersPicture['guesses'] = [];
  let survivors = range(space.secrets.length);

  /** Spaces and commas between the digits are fine. */
  const read = (body: string): number | undefined => space.indexOf(body.replace(/[\s,]/g, ''));
  const play = (index: number): GuessResult => {
    const guess = space.secrets[index];
    const { exact, misplaced } = compare(guess, secret);
    const [predictions, said] = [space.predictions(index), space.replyIndex({ exact, misplaced })];
    guesses.push({ guess, exact, misplaced, ruledOut: !survivors.includes(index) });
    survivors = survivors.filter((other) => predictions[other] === said);
    return { guess, exact, misplaced };
  };

  return {
    given: { digits, symbols, opening: play(read(opening)!) },
    ask(body) {
      const guess = read(body);
      if (guess === undefined) return { feedback: 'invalid', signals: { stalled: true } };
      return { feedback: play(guess), signals: { stalled: guesses.at(-1)!.ruledOut } };
    },
    score(body) {
      const guess = read(body);
      return guess === undefined ? undefined : Number(space.secrets[guess] === secret);
    },
    measure: () => survivors.length,
    picture: () => ({
      digits,
      symbols,
      secret,
      guesses: [...guesses],
      survivors: survivors.slice(0, SECRETS_SHOWN).map((index) => space.secrets[index]),
    }),
  };
}

/** Every possible secret, unless there are too many to offer. */
export function readyGuesses(given: NumbersGiven): string[] {
  const { secrets } = spaceOf(given);
  return secrets.length > SECRETS_SHOWN ? [] : secrets;
}
