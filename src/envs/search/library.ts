/** A corpus with its index, and all that is worked out once for each question. */
import { cached } from '../../core/lists';
import { range } from '../../core/math';
import type { Passage, Question } from './questionSet';
import { deriveSeed, Rng } from '../../core/rng';
import { normaliseName } from './words';
import { Bm25 } from './bm25';
import { readingOf } from './reading';
import { AnswerKey } from './scoring';

const PROBES = 8;
const PROBE_SEARCHES = 6;
const MAX_CACHED_NAMES = 500_000;

export class Library {
  readonly index: Bm25;
  private readonly keys = new WeakMap<Question, AnswerKey>();
  private readonly normalised = new Map<string, string>();

  constructor(
    readonly passages: readonly Passage[],
    /** Each passage is about one entity, so answers are titles. */
    readonly titlesOnly: boolean,
  ) {
    this.index = new Bm25(passages);
  }

  normalise(name: string): string {
    if (this.normalised.size === MAX_CACHED_NAMES) this.normalised.clear();
    return cached(this.normalised, name, () => normaliseName(name));
  }

  /** The question's answers, from head to tail. */
  keyOf(question: Question): AnswerKey {
    return cached(this.keys, question, () => {
      const ease = this.easeOfFinding(question);
      const order = range(ease.length).sort((a, b) => ease[b] - ease[a]);
      const answers = order.map((answer) => question.answers[answer]);
      return new AnswerKey(answers, this.passages);
    });
  }

  /** How often each answer turns up for searchers who add a random word that they read to the question. */
  private easeOfFinding({ text, answers }: Question): number[] {
    const key = new AnswerKey(answers, this.passages);
    const rng = new Rng(deriveSeed(0, text));
    const ease = answers.map(() => 0);
    for (let probe = 0; probe < PROBES; probe++) {
      const hits = [...this.index.search(text)];
      for (let search = 1; search < PROBE_SEARCHES && hits.length > 0; search++) {
        const clue = rng.pick(readingOf(this.passages[rng.pick(hits)]).keywords);
        hits.push(...this.index.search(`${text} ${clue.word}`));
      }
      for (const hit of hits) for (const answer of key.foundIn(hit)) ease[answer]++;
    }
    return ease;
  }
}
