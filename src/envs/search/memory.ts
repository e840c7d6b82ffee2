/** What the small policy remembers of the passages that it read, measured against the question's words. */
import { cached } from '../../core/lists';
import type { Passage } from './questionSet';
import { IN_CLOSING, IN_OPENING, IN_TITLE, readingOf, type Keyword, type ParsedPassage } from './reading';

/** A word that was read and is not in the question. Its counts run over the passages that hold it. */
export interface Clue {
  word: string;
  isName: boolean;
  passages: number;
  /** Those that hold the whole question, all of its topic, and all of its scope. */
  matches: number;
  topic: number;
  scope: number;
  /** Every part of a passage in which it stood. */
  places: number;
  /** It titles a passage within the scope; `isPlace` if that one is off the topic. */
  titlesScope: boolean;
  isPlace: boolean;
  /** One bit for each form of query that it was sent in. */
  searched: number;
}

export interface Memo {
  passage: Passage;
  reading: ParsedPassage;
  /** The shares of the question's topic and scope words that it holds. */
  topic: number;
  scope: number;
  /** The capitalised clues of its text. */
  names: Clue[];
  /** The clues of its last sentence. */
  closing: Clue[];
}

/** Grows from 0 towards 1, and is a half at `half`. */
export function saturate(count: number, half: number): number {
  return count / (count + half);
}

/** The share of the terms that pass. A question without such terms rules nothing out. */
export function share(terms: readonly string[], passes: (term: string) => boolean): number {
  let count = 0;
  for (const term of terms) if (passes(term)) count++;
  return terms.length === 0 ? 1 : count / terms.length;
}

/** The share of the terms that stand in one part of a passage. */
export function shareIn({ byTerm }: ParsedPassage, terms: readonly string[], place: number): number {
  return share(terms, (term) => ((byTerm.get(term)?.places ?? 0) & place) !== 0);
}

export class Memory {
  readonly topic: string[];
  readonly scope: string[];
  readonly memos = new Map<Passage, Memo>();
  /** Capitalised words of passages' texts, and all other words: once for each passage that held them. */
  readonly names: Clue[] = [];
  readonly words: Clue[] = [];
  /** Passages that hold the whole question. */
  matches = 0;
  /** Passages that hold the scope, and how many of them open with it. */
  inScope = 0;
  scopeOpenings = 0;
  /** Null for the question's own terms. */
  private readonly clues = new Map<string, Clue | null>();

  constructor(question: Keyword[]) {
    this.topic = question.filter(({ isName }) => !isName).map(({ term }) => term);
    this.scope = question.filter(({ isName }) => isName).map(({ term }) => term);
    for (const { term } of question) this.clues.set(term, null);
  }

  /** Returns the memos of the passages that are new. */
  read(results: readonly Passage[]): Memo[] {
    return results.filter((passage) => !this.memos.has(passage)).map((passage) => this.memorise(passage));
  }

  private memorise(passage: Passage): Memo {
    const reading = readingOf(passage);
    const holds = (term: string): boolean => reading.byTerm.has(term);
    const topic = share(this.topic, holds);
    const scope = share(this.scope, holds);
    const memo: Memo = { passage, reading, topic, scope, names: [], closing: [] };
    if (scope === 1) {
      this.inScope++;
      if (topic === 1) this.matches++;
      this.scopeOpenings += shareIn(reading, this.scope, IN_OPENING);
    }
    for (const keyword of reading.keywords) {
      const clue = this.clueOf(keyword);
      if (!clue) continue;
      const inTitle = keyword.places & IN_TITLE;
      (keyword.isName && !inTitle ? this.names : this.words).push(clue);
      clue.places |= keyword.places;
      clue.passages++;
      if (topic === 1) clue.topic++;
      if (scope === 1) clue.scope++;
      if (topic === 1 && scope === 1) clue.matches++;
      if (inTitle) {
        clue.titlesScope ||= scope === 1;
        clue.isPlace ||= scope === 1 && topic < 1;
      } else if (keyword.isName) memo.names.push(clue);
      if (keyword.places & IN_CLOSING) memo.closing.push(clue);
    }
    this.memos.set(passage, memo);
    return memo;
  }

  private clueOf({ word, term, isName }: Keyword): Clue | null {
    return cached(this.clues, term, () => ({
      word,
      isName,
      passages: 0,
      matches: 0,
      topic: 0,
      scope: 0,
      places: 0,
      titlesScope: false,
      isPlace: false,
      searched: 0,
    }));
  }
}
