/** What a reader makes of a question or a passage, from its text alone. */
import { cached } from '../../core/lists';
import type { Passage } from './questionSet';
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
  /** A bit for each part of its passage in which it stands. */
  places: number;
}

/** The title, the text's first words, any sentence after its first, and its last sentence. */
export const IN_TITLE = 1;
export const IN_OPENING = 2;
export const IN_REST = 4;
export const IN_CLOSING = 8;

export interface ParsedPassage {
  /** One for each distinct term, in order. */
  keywords: Keyword[];
  byTerm: Map<string, Keyword>;
  /** The first few runs of capitalised words in the text. */
  mentions: string[];
}

function keywordsByTerm(parts: [words: string[], place: number][]): Map<string, Keyword> {
  const byTerm = new Map<string, Keyword>();
  for (const [words, place] of parts) {
    for (const word of words) {
      const term = termOf(word);
      cached(byTerm, term, () => ({ word, term, isName: isCapitalised(word), places: 0 })).places |= place;
    }
  }
  return byTerm;
}

export function questionKeywords(question: string): Keyword[] {
  return [...keywordsByTerm([[keywordsOf(question), 0]]).values()];
}

export function mentionsIn(text: string): string[] {
  const names = (text.match(NAME) ?? []).map((name) => name.replace(/^(The|An?|In|On|At|By|For) /, ''));
  return [...new Set(names)].filter((name) => keywordsOf(name).length > 0).slice(0, MAX_MENTIONS);
}

const readings = new WeakMap<Passage, ParsedPassage>();

export function readingOf(passage: Passage): ParsedPassage {
  return cached(readings, passage, () => {
    const { title, text } = passage;
    const sentences = text.split('. ').map(keywordsOf);
    const byTerm = keywordsByTerm([
      [keywordsOf(title), IN_TITLE],
      [sentences[0].slice(0, OPENING_WORDS), IN_OPENING],
      [sentences[0], 0],
      [sentences.slice(1).flat(), IN_REST],
      [sentences[sentences.length - 1], IN_CLOSING],
    ]);
    return { keywords: [...byTerm.values()], byTerm, mentions: mentionsIn(text) };
  });
}

/** The names that a passage offers as answers. */
export function namesIn(passage: Passage, titlesOnly: boolean): string[] {
  if (titlesOnly) return [passage.title];
  const { mentions } = readingOf(passage);
  return passage.title ? [passage.title, ...mentions] : mentions;
}
