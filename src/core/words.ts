/** Word ends in scripts that are written without spaces. */
import { cached } from './lists';

/** One character of such a script, for a pattern in Unicode mode. ー lengthens a vowel in either kana. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ーｰ\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;

/** The segmenter's time grows with the square of a text's length, so it is given short runs. */
const RUN = new RegExp(`${UNSPACED}{1,100}`, 'gu');
/** Far quicker than `RUN` at finding that there is none. */
const MAY_HAVE_RUN = /[\u0e00-\u19ff\u2e80-\ud8bf\uf900-\uffdc]/;
const MOST_REMEMBERED = 50_000;

let segmenter: Intl.Segmenter | undefined;
const remembered = new Map<string, string[]>();

function wordsOf(run: string): string[] {
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  // Its dictionaries go by script, so the locale does not matter, but the machine's must not either.
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  return cached(remembered, run, () => Array.from(segmenter!.segment(run), ({ segment }) => segment));
}

/** The text with `gap` between the words of those scripts, and where they touch another's. Other text is left as it is. */
export function spacedOut(text: string, gap: string): string {
  if (!MAY_HAVE_RUN.test(text)) return text;
  const gapAt = (index: number): string => (/[\p{L}\p{N}_]/u.test(text[index] ?? '') ? gap : '');
  return text.replace(
    RUN,
    (run, at: number) => gapAt(at - 1) + wordsOf(run).join(gap) + gapAt(at + run.length),
  );
}
