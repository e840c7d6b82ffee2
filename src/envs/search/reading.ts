/** What a reader makes of a question or a passage, from its text alone. */
import type { Passage } from '../../core/questions';
import { isCapitalised, keywordsOf, termOf } from './terms';

const OPENING_WORDS = 3;
const MAX_MENTIONS = 6;
const CAPITALISED = String.raw`\p{Lu}[\p{L}\p{M}\p{N}]*(?:-[\p{L}\p{N}]+)*`;
const NAME = new RegExp(
  String.raw`(?<![\p{L}\p{N}])${CAPITALISED}(?: (?:(?:of|de|van|von) )?${CAPITALISED}| \d+\b)*`,
  'gu',
);

export interface Keyword {
  word: string;
  term: string;
  isName: boolean;
  inTitle: boolean;
}

export interface Reading {
  /** One for each distinct term, in order. */
  keywords: Keyword[];
  counts: Map<string, number>;
  /** The terms with which the text opens, and those of its last sentence. */
  opening: string[];
  closing: string[];
  /** The first few runs of capitalised words in the text. */
  mentions: string[];
}

function distinctKeywords(text: string, inTitle: boolean, counts: Map<string, number>): Keyword[] {
  return keywordsOf(text).flatMap((word) => {
    const term = termOf(word);
    counts.set(term, (counts.get(term) ?? 0) + 1);
    return counts.get(term) === 1 ? [{ word, term, isName: isCapitalised(word), inTitle }] : [];
  });
}

export function questionKeywords(question: string): Keyword[] {
  return distinctKeywords(question, false, new Map());
}

function mentionsIn(text: string): string[] {
  const names = (text.match(NAME) ?? []).map((name) => name.replace(/^(The|An?|In|On|At|By|For) /, ''));
  return [...new Set(names)].filter((name) => keywordsOf(name).length > 0).slice(0, MAX_MENTIONS);
}

const readings = new WeakMap<Passage, Reading>();

export function readingOf(passage: Passage): Reading {
  let reading = readings.get(passage);
  if (!reading) {
    const { title, text } = passage;
    const counts = new Map<string, number>();
    reading = {
      keywords: [...distinctKeywords(title, true, counts), ...distinctKeywords(text, false, counts)],
      counts,
      opening: keywordsOf(text).slice(0, OPENING_WORDS).map(termOf),
      closing: keywordsOf(text.slice(text.lastIndexOf('. ') + 1)).map(termOf),
      mentions: mentionsIn(text),
    };
    readings.set(passage, reading);
  }
  return reading;
}

/** The names that a passage offers as answers. */
export function namesIn(passage: Passage, titlesOnly: boolean): string[] {
  if (titlesOnly) return [passage.title];
  const { mentions } = readingOf(passage);
  return passage.title ? [passage.title, ...mentions] : mentions;
}
