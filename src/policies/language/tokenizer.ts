/** One token is one word of brief text. */

/** What the model writes to end its reply. */
export const END = '<end>';

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** The end token, the distinct words, and spare ones up to a multiple of 8. */
export function vocabularyOf(words: string[]): string[] {
  const vocabulary = [...new Set([END, ...words])];
  while (vocabulary.length % 8 !== 0) vocabulary.push(`<spare${vocabulary.length}>`);
  return vocabulary;
}

export class Tokenizer {
  private readonly ids: Map<string, number>;

  constructor(readonly words: string[]) {
    this.ids = new Map(words.map((word, id) => [word, id]));
  }

  encode(text: string): number[] {
    return wordsOf(text).map((word) => {
      const id = this.ids.get(word);
      if (id === undefined) throw new Error(`The language model has no word "${word}".`);
      return id;
    });
  }
}
