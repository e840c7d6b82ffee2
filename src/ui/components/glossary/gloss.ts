import { ENTRIES, type Entry } from './entries';

export type Piece = string | { words: string; entry: Entry };

const BY_SPELLING = new Map(
  ENTRIES.flatMap((entry) => entry.spellings.map((one) => [one.toLowerCase(), entry])),
);

// The longest comes first, so that "flat group" wins over "group". A hyphen or a dot joins words, as in a setting's path.
const SPELLINGS = [...BY_SPELLING.keys()].sort((a, b) => b.length - a.length).join('|');
const TERM = new RegExp(String.raw`(?<![\p{L}\p{N}.-])(${SPELLINGS})(?![\p{L}\p{N}-]|\.\p{L})`, 'iu');

/** Splits each paragraph at its terms. Only the first mention of each is marked. */
export function gloss(paragraphs: string[]): Piece[][] {
  const seen = new Set<Entry>();
  return paragraphs.map((paragraph) =>
    paragraph.split(TERM).map((words, index) => {
      const entry = index % 2 === 1 ? BY_SPELLING.get(words.toLowerCase()) : undefined;
      if (!entry || seen.has(entry)) return words;
      seen.add(entry);
      return { words, entry };
    }),
  );
}
