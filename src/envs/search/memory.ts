/** What the small policy remembers of the passages that it read, measured against the question's words. */
import { ratio } from '../../core/math';
import type { Passage } from '../../core/questions';
import { readingOf, type Keyword, type Reading } from './reading';

/** A word that was read and is not in the question. Its sums run over the passages that hold it. */
export interface Clue {
  word: string;
  isName: boolean;
  passages: number;
  topic: number;
  scope: number;
  inTitle: boolean;
  inClosing: boolean;
  /** It titles a passage within the scope; `isPlace` if that one is off the topic. */
  titlesScope: boolean;
  isPlace: boolean;
  /** One bit for each form of query that it was sent in. */
  searched: number;
}

export interface Memo {
  passage: Passage;
  reading: Reading;
  /** The shares of the question's topic and scope words that it holds. */
  topic: number;
  scope: number;
  /** The capitalised clues of its text. */
  names: Clue[];
  /** The mean `topic` of the results that first brought it. */
  neighbours: number;
}

/** The share of the terms that pass. A question without such terms rules nothing out. */
export function share(terms: readonly string[], passes: (term: string) => boolean): number {
  let count = 0;
  for (const term of terms) if (passes(term)) count++;
  return terms.length === 0 ? 1 : count / terms.length;
}

export class Memory {
  readonly topic: string[];
  readonly scope: string[];
  readonly memos = new Map<Passage, Memo>();
  /** Capitalised words of passages' texts, and all other words. */
  readonly names: Clue[] = [];
  readonly words: Clue[] = [];
  /** Null for the question's own terms. */
  private readonly clues = new Map<string, Clue | null>();

  constructor(question: Keyword[]) {
    this.topic = question.filter(({ isName }) => !isName).map(({ term }) => term);
    this.scope = question.filter(({ isName }) => isName).map(({ term }) => term);
    for (const { term } of question) this.clues.set(term, null);
  }

  /** Returns the memos of the passages that are new. */
  read(results: readonly Passage[]): Memo[] {
    const fresh: Memo[] = [];
    let onTopic = 0;
    for (const passage of results) {
      let memo = this.memos.get(passage);
      if (!memo) fresh.push((memo = this.memorise(passage)));
      onTopic += memo.topic;
    }
    for (const memo of fresh) memo.neighbours = ratio(onTopic - memo.topic, results.length - 1);
    return fresh;
  }

  private memorise(passage: Passage): Memo {
    const reading = readingOf(passage);
    const holds = (term: string): boolean => reading.counts.has(term);
    const topic = share(this.topic, holds);
    const scope = share(this.scope, holds);
    const memo: Memo = { passage, reading, topic, scope, names: [], neighbours: 0 };
    for (const keyword of reading.keywords) {
      const clue = this.clueOf(keyword);
      if (!clue) continue;
      clue.passages++;
      clue.topic += topic;
      clue.scope += scope;
      if (keyword.inTitle) {
        clue.inTitle = true;
        clue.titlesScope ||= scope === 1;
        clue.isPlace ||= scope === 1 && topic < 1;
      } else if (keyword.isName) memo.names.push(clue);
      clue.inClosing ||= reading.closing.includes(keyword.term);
    }
    this.memos.set(passage, memo);
    return memo;
  }

  private clueOf({ word, term, isName, inTitle }: Keyword): Clue | null {
    let clue = this.clues.get(term);
    if (clue === undefined) {
      clue = {
        word,
        isName,
        passages: 0,
        topic: 0,
        scope: 0,
        inTitle: false,
        inClosing: false,
        titlesScope: false,
        isPlace: false,
        searched: 0,
      };
      this.clues.set(term, clue);
      (isName && !inTitle ? this.names : this.words).push(clue);
    }
    return clue;
  }
}
