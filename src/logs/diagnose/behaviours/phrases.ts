/** Words and runs of words, numbered so that a rollout's phrases are a short list of integers. */

import { spacedOut } from '../../../core/words';
import { Pairs } from './pairs';
import { ASCII, UNICODE } from './words';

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
/** A character's place among `GAPS`, by its code. */
const gapOf = (code: number): number => (code === 32 ? 0 : code === 47 ? 1 : code === 0 ? 2 : -1);

export class Phrases {
  readonly texts: string[] = [];
  /** By a word's two hashes, and by a run's head and last item. */
  private readonly words = new Pairs();
  private readonly runs = new Pairs();
  /** By phrase: how many lists hold it, and the last that did. */
  private readonly counts: number[] = [];
  private readonly seenIn: number[] = [];
  /** Each item is a word's number times 4, plus the gap before it. */
  private readonly lists: Int32Array[] = [];
  private hasJoints = false;
  private items = new Int32Array(0);

  /** Takes one rollout's texts. Numbers and ids end a run, as they differ where the wording does not. */
  add(texts: string[]): void {
    let length = 0;
    for (const given of texts) {
      // Arguments are JSON, in which a line's end is spelled \n.
      const lower = given.toLowerCase().replace(/\\[nt]/g, '\n');
      const [text, alphabet] = NEEDS_UNICODE.test(lower)
        ? [spacedOut(lower, JOINT), UNICODE]
        : [lower, ASCII];
      this.hasJoints ||= text.length > lower.length;
      const items = this.roomFor(length + 2 * text.length);
      let last = -2;
      alphabet.scan(text, (start, end, low, high) => {
        const word =
          this.words.get(low, high) ?? this.words.add(low, high, this.newWord(text.slice(start, end)));
        const gap = start - last === 1 ? gapOf(text.charCodeAt(last)) : -1;
        last = end;
        if (word === BREAK || gap < 0) items[length++] = BREAK;
        if (word === BREAK) return;
        items[length++] = 4 * word + Math.max(0, gap);
        this.count(word, this.lists.length);
      });
    }
    this.lists.push(this.items.slice(0, length));
  }

  private roomFor(length: number): Int32Array {
    if (length > this.items.length) {
      const more = new Int32Array(2 * length);
      more.set(this.items);
      this.items = more;
    }
    return this.items;
  }

  private newWord(word: string): number {
    return word.length > LONGEST_WORD || /^\d|\d{3}/.test(word) ? BREAK : this.newPhrase(word);
  }

  private newPhrase(text: string): number {
    this.counts.push(0);
    this.seenIn.push(-1);
    return this.texts.push(text) - 1;
  }

  private count(phrase: number, list: number): void {
    if (this.seenIn[phrase] === list) return;
    this.seenIn[phrase] = list;
    this.counts[phrase]++;
  }

  /** Makes each of a list's runs one word longer, so that it has `length` of them. */
  private lengthen(runs: Int32Array, own: number, length: number, least: number): void {
    const { counts, texts } = this;
    const list = this.lists[own];
    for (let at = 0; at < runs.length; at++) {
      const head = runs[at];
      const item = at + length <= list.length ? list[at + length - 1] : BREAK;
      runs[at] = BREAK;
      if (head === BREAK || item === BREAK || counts[head] < least || counts[item >> 2] < least) continue;
      if (length > LONGEST_RUN && GAPS[item & 3] !== JOINT) continue;
      runs[at] =
        this.runs.get(head, item) ??
        this.runs.add(
          head,
          item,
          this.newPhrase(texts[head] + GAPS[item & 3].replace(JOINT, '') + texts[item >> 2]),
        );
      this.count(runs[at], own);
    }
  }

  /** The lists that hold each phrase, for those that at least `least` lists do. A run can be common only if its parts are. */
  holders(least: number): Map<number, number[]> {
    const holders = new Map<number, number[]>();
    const heads = this.lists.map((list) => list.slice());
    for (const runs of heads) for (let at = 0; at < runs.length; at++) runs[at] >>= 2;
    for (let length = 1; length <= (this.hasJoints ? LONGEST_JOINED_RUN : LONGEST_RUN); length++) {
      if (length > 1) heads.forEach((runs, own) => this.lengthen(runs, own, length, least));
      const last = new Int32Array(this.texts.length).fill(-1);
      const found = new Array<number[] | undefined>(this.texts.length);
      heads.forEach((runs, own) => {
        for (let at = 0; at < runs.length; at++) {
          const phrase = runs[at];
          if (phrase === BREAK || last[phrase] === own || this.counts[phrase] < least) continue;
          last[phrase] = own;
          if (!found[phrase]) holders.set(phrase, (found[phrase] = []));
          found[phrase].push(own);
        }
      });
    }
    return holders;
  }
}
