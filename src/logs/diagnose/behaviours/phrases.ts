/** Words and runs of words, numbered so that a rollout's phrases are a short list of integers. */

import { spacedOut } from '../../../core/words';

/** A word may hold dots and dashes, as a file's name does, and a run of marks such as "!!!" is one too. */
const WORD = /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*(?:[.'’-][\p{L}\p{N}\p{M}_]+)*|[!?#*]{3,}/gu;
const PLAIN_WORD = /\w+(?:[.'-]\w+)*|[!?#*]{3,}/g;
const NEEDS_UNICODE = /[\xc0-\u1fff\u2019\u2c00-\ud83b\ud840-\ud8bf\uf900-\ufdff\ufe70-\uffdc]/;
const LONGEST_RUN = 3;
/** Where there are no spaces, a word is often cut into its characters and endings. */
const LONGEST_JOINED_RUN = 5;
const LONGEST_WORD = 60;
/** Ends a run of words. */
const BREAK = -1;
/** Stands between two words of a script that has no spaces. */
const JOINT = '\0';
const GAPS = [' ', '/', JOINT];

export class Phrases {
  readonly texts: string[] = [];
  private readonly words = new Map<string, number>();
  private readonly runs = new Map<number, number>();
  /** By phrase: how many lists hold it, and the last that did. */
  private readonly counts: number[] = [];
  private readonly seenIn: number[] = [];
  /** Each item is a word's number times 4, plus the gap before it. */
  private readonly lists: Int32Array[] = [];
  private hasJoints = false;

  /** Takes one rollout's texts. Numbers and ids end a run, as they differ where the wording does not. */
  add(texts: string[]): void {
    const list: number[] = [];
    for (const given of texts) {
      // Arguments are JSON, in which a line's end is spelled \n.
      const lower = given.toLowerCase().replace(/\\[nt]/g, '\n');
      const [text, pattern] = NEEDS_UNICODE.test(lower)
        ? [spacedOut(lower, JOINT), WORD]
        : [lower, PLAIN_WORD];
      this.hasJoints ||= text.length > lower.length;
      let end = -Infinity;
      for (let match; (match = pattern.exec(text)); end = pattern.lastIndex) {
        const word = this.words.get(match[0]) ?? this.newWord(match[0]);
        const gap = match.index - end !== 1 ? -1 : GAPS.indexOf(text[end]);
        if (word === BREAK || gap < 0) list.push(BREAK);
        if (word === BREAK) continue;
        list.push(4 * word + Math.max(0, gap));
        this.count(word, this.lists.length);
      }
    }
    this.lists.push(Int32Array.from(list));
  }

  private newWord(word: string): number {
    const number = word.length > LONGEST_WORD || /^\d|\d{3}/.test(word) ? BREAK : this.newPhrase(word);
    this.words.set(word, number);
    return number;
  }

  private newPhrase(text: string): number {
    this.counts.push(0);
    this.seenIn.push(-1);
    return this.texts.push(text) - 1;
  }

  private count(phrase: number, list: number): boolean {
    if (this.seenIn[phrase] === list) return false;
    this.seenIn[phrase] = list;
    this.counts[phrase]++;
    return true;
  }

  /** The lists that hold each phrase, for those that at least `least` lists do. A run can be common only if its parts are. */
  holders(least: number): Map<number, number[]> {
    const holders = new Map<number, number[]>();
    const base = 4 * this.texts.length;
    let heads: Int32Array[] = this.lists.map((list) => list.map((item) => item >> 2));
    for (let length = 1; length <= (this.hasJoints ? LONGEST_JOINED_RUN : LONGEST_RUN); length++) {
      const longer =
        (list: Int32Array, own: number) =>
        (head: number, at: number): number => {
          const item = list[at + length - 1] ?? BREAK;
          if (head === BREAK || item === BREAK || this.counts[head] < least || this.counts[item >> 2] < least)
            return BREAK;
          if (length > LONGEST_RUN && GAPS[item & 3] !== JOINT) return BREAK;
          const key = head * base + item;
          const run =
            this.runs.get(key) ??
            this.runs
              .set(
                key,
                this.newPhrase(this.texts[head] + GAPS[item & 3].replace(JOINT, '') + this.texts[item >> 2]),
              )
              .get(key)!;
          this.count(run, own);
          return run;
        };
      if (length > 1) heads = this.lists.map((list, own) => heads[own].map(longer(list, own)));
      const last = new Int32Array(this.texts.length).fill(-1);
      heads.forEach((phrases, own) => {
        for (const phrase of phrases) {
          if (phrase === BREAK || this.counts[phrase] < least || last[phrase] === own) continue;
          last[phrase] = own;
          (holders.get(phrase) ?? holders.set(phrase, []).get(phrase)!).push(own);
        }
      });
    }
    return holders;
  }
}
