/** What counts as finding an answer, and as naming one. */
import { cached } from '../../core/lists';
import { ratio } from '../../core/math';
import type { Answer, Passage } from './questionSet';
import { normaliseName, spacedWords } from './words';

export interface Score {
  precision: number;
  recall: number;
  f1: number;
  /** Indexes of the answers that were named. */
  named: Set<number>;
}

/** A question's gold set, ready to check passages and answers against. */
export class AnswerKey {
  private readonly bearers = new Map<string, number[]>();
  private readonly spacedNames: string[][];
  private readonly inPassage = new Map<number, number[]>();

  constructor(
    readonly answers: readonly Answer[],
    private readonly passages: readonly Passage[],
  ) {
    answers.forEach(({ names }, answer) => {
      for (const name of new Set(names.map(normaliseName))) {
        this.bearers.set(name, [...(this.bearers.get(name) ?? []), answer]);
      }
    });
    this.spacedNames = answers.map(({ names }) => names.map(spacedWords).filter((name) => name.trim()));
  }

  /** The answers that retrieving this passage finds. Names match as whole words: Niger is not in Nigeria. */
  foundIn(passage: number): number[] {
    return cached(this.inPassage, passage, () => {
      const { title, text } = this.passages[passage];
      const words = spacedWords(title) + spacedWords(text);
      const finds = (answer: number): boolean => {
        const own = this.answers[answer].passage;
        return own === undefined
          ? this.spacedNames[answer].some((name) => words.includes(name))
          : own === passage;
      };
      return [...this.answers.keys()].filter(finds);
    });
  }

  /** The answers that bear a normalised name. */
  namedBy(name: string): number[] {
    return this.bearers.get(name) ?? [];
  }

  /** SPADER's measures, of normalised names. Two aliases of one answer both count towards precision. */
  score(names: readonly string[]): Score {
    const distinct = [...new Set(names)];
    const right = distinct.filter((name) => this.bearers.has(name));
    const named = new Set(right.flatMap((name) => this.namedBy(name)));
    const precision = ratio(right.length, distinct.length);
    const recall = ratio(named.size, this.answers.length);
    return { precision, recall, f1: ratio(2 * precision * recall, precision + recall), named };
  }
}
