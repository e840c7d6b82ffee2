import { wordsOf } from './words';

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by did do does for from had has have he her
  his how in into is it its kind list name not of on or part s she than that the their there these they this to
  was were what when where which who whom whose with`.split(/\s+/),
);

/** The index term of a word: lower case and singular. */
export function termOf(word: string): string {
  return word
    .toLowerCase()
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=ss|sh|ch|x)es$|(?<=[nrg]o)es$/, '')
    .replace(/(?<=..[^su])s$/, '')
    .replace(/(?<=...)men$/, 'man');
}

/** The words that search does not ignore, as written. */
export function keywordsOf(text: string): string[] {
  return wordsOf(text).filter((word) => !STOP_WORDS.has(word.toLowerCase()));
}

export function isCapitalised(word: string): boolean {
  return /^\p{Lu}/u.test(word);
}
