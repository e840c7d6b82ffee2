/** Finds the words of a text without making a string of each, which is most of what a regular expression would cost. */

const [OTHER, LETTER, ACCENT, LINK, MARK] = [1, 2, 3, 4, 5];
const SHORTEST_MARKS = 3;

/** `codePointAt` is the slower, so it is asked only where a pair may begin. */
function codeAt(text: string, index: number): number {
  const unit = text.charCodeAt(index);
  return (unit & 0xfc00) === 0xd800 ? text.codePointAt(index)! : unit;
}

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
    const { length } = text;
    for (let end = 0; end < length;) {
      const start = end;
      let code = codeAt(text, end);
      const first = kinds[code] || this.learn(code);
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
        if (end === length) break;
        code = codeAt(text, end);
        let kind = kinds[code] || this.learn(code);
        if (kind === first) continue;
        if (first === MARK) break;
        if (kind === LINK && end + 1 < length)
          kind = kinds[codeAt(text, end + 1)] || this.learn(codeAt(text, end + 1));
        if (kind !== LETTER && kind !== ACCENT) break;
      }
      if (first === LETTER || end - start >= SHORTEST_MARKS) found(start, end, low, high);
    }
  }
}

export const UNICODE = new Alphabet([/[\p{L}\p{N}_]/u, /\p{M}/u, /[.'’-]/]);
/** For text in which only symbols lie outside ASCII, such as the ² of a unit. */
export const ASCII = new Alphabet([/\w/, /[^\s\S]/, /[.'-]/]);
