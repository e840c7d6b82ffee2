/** Finds the words of a text without making a string of each, which is most of what a regular expression would cost. */

const [OTHER, LETTER, ACCENT, LINK, MARK] = [1, 2, 3, 4, 5];
const SHORTEST_MARKS = 3;

/** Tells the kind of each character by patterns, and remembers it. */
export class Alphabet {
  private readonly kinds = new Uint8Array(0x110000);

  /** Letters start a word, accents only go on with one, and links stand inside one. */
  constructor(private readonly patterns: [letter: RegExp, accent: RegExp, link: RegExp]) {}

  private learn(code: number): number {
    const found = [...this.patterns, /[!?#*]/].findIndex((pattern) =>
      pattern.test(String.fromCodePoint(code)),
    );
    return (this.kinds[code] = found < 0 ? OTHER : LETTER + found);
  }

  /**
   * A word may hold dots and dashes, as a file's name does, and a run of marks such as "!!!" is one too. `found` gets
   * each one's place, and two hashes that stand for its text.
   */
  scan(text: string, found: (start: number, end: number, low: number, high: number) => void): void {
    const { kinds } = this;
    const kindOf = (code: number): number => kinds[code] || this.learn(code);
    for (let end = 0; end < text.length;) {
      const start = end;
      let code = text.codePointAt(end)!;
      const first = kindOf(code);
      if (first !== LETTER && first !== MARK) {
        end += code > 0xffff ? 2 : 1;
        continue;
      }
      let low = 0x811c9dc5 | 0;
      let high = 0;
      for (;;) {
        low = Math.imul(low ^ code, 0x01000193);
        high = (Math.imul(high, 0x5bd1e995) + (low >>> 13) + low) | 0;
        end += code > 0xffff ? 2 : 1;
        if (end === text.length) break;
        code = text.codePointAt(end)!;
        let kind = kindOf(code);
        if (kind === first) continue;
        if (first === MARK) break;
        if (kind === LINK && end + 1 < text.length) kind = kindOf(text.codePointAt(end + 1)!);
        if (kind !== LETTER && kind !== ACCENT) break;
      }
      if (first === LETTER || end - start >= SHORTEST_MARKS) found(start, end, low, high);
    }
  }
}

export const UNICODE = new Alphabet([/[\p{L}\p{N}_]/u, /\p{M}/u, /[.'’-]/]);
/** For text in which only symbols lie outside ASCII, such as the ² of a unit. */
export const ASCII = new Alphabet([/\w/, /[^\s\S]/, /[.'-]/]);
