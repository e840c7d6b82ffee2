/** How search and answer matching read text. */

const WORD = /[\p{L}\p{M}\p{N}]+/gu;

/** Runs of letters and digits, in their own case. */
export function wordsOf(text: string): string[] {
  return text.normalize().match(WORD) ?? [];
}

/** Lower-case words with a space at each end, so that a substring test matches whole words only. */
export function spacedWords(text: string): string {
  return ` ${wordsOf(text.toLowerCase()).join(' ')} `;
}

/** SPADER's normalisation: lower case, no punctuation, dashes or articles. Accents are kept. */
export function normaliseName(name: string): string {
  const lower = name.normalize().toLowerCase().trim();
  const words = lower.replace(/[!-/:-@[-`{-~‘’“”\p{Pd}]/gu, '').split(/\s+/);
  // A name such as "The The" would otherwise vanish, and equal every other such name.
  return words.filter((word) => !['', 'a', 'an', 'the'].includes(word)).join(' ') || lower;
}
