import { range, ratio } from '../../core/math';
import type { Passage, Question } from './questionSet';
import type { Game, Step } from '../contract';
import { TOP_K } from './bm25';
import type { Library } from './library';
import { namesIn } from './reading';

/** Characters of passages in one turn's results. */
const RESULT_BUDGET = 10_000;
/** The F1 from which an episode counts as a success. */
const SUCCESS_F1 = 0.5;

export interface SearchLimits {
  turns: number;
  /** In one turn. */
  queries: number;
}

export interface SearchObservation {
  question: string;
  maxQueries: number;
  titlesOnly: boolean;
  /** The last turn's results. Null before the first search, and after one that could not be read. */
  results: Passage[] | null;
  /** Every distinct passage so far, in order of arrival. */
  read: Passage[];
}

export type SearchAction =
  | { kind: 'search'; queries: string[] }
  | { kind: 'answer'; names: string[] }
  | { kind: 'bad-search' }
  | { kind: 'bad-answer' };

/** Each picture holds only what its turn added; the board view puts an episode's pictures together. */
export type SearchBoard =
  | { kind: 'question'; text: string; answers: string[]; headCount: number }
  | { kind: 'search'; queries: string[]; results: (Passage & { answers: number[] })[] }
  | { kind: 'answer'; named: number[]; wrong: string[]; precision: number; recall: number; f1: number }
  | { kind: 'bad-search' }
  | { kind: 'bad-answer' };

/** Fills the budget rank by rank, so that every query gets its best passage in. */
function retrieve({ index, passages }: Library, queries: string[]): number[] {
  const rankings = queries.map((query) => index.search(query));
  const hits: number[] = [];
  let budget = RESULT_BUDGET;
  for (let rank = 0; rank < TOP_K; rank++) {
    for (const ranking of rankings) {
      const hit = ranking[rank];
      if (hit === undefined || hits.includes(hit)) continue;
      budget -= passages[hit].title.length + passages[hit].text.length;
      if (budget < 0 && hits.length > 0) return hits;
      hits.push(hit);
    }
  }
  return hits;
}

export function startSearch(
  question: Question,
  library: Library,
  limits: SearchLimits,
): Game<SearchObservation, SearchAction> {
  const { passages, titlesOnly } = library;
  const key = library.keyOf(question);
  const goldCount = key.answers.length;
  const headCount = Math.ceil(goldCount / 3);
  const found = new Set<number>();
  const retrieved = new Set<number>();
  let observation: SearchObservation = {
    question: question.text,
    maxQueries: limits.queries,
    titlesOnly,
    results: null,
    read: [],
  };
  let last: SearchAction | undefined;
  let hits: number[] = [];
  let score = key.score([]);
  let turns = 0;
  let searches = 0;

  function search(queries: string[]): Step {
    hits = retrieve(library, queries);
    searches += queries.length;
    const before = found.size;
    const read = [...observation.read];
    const present = new Set<string>();
    for (const hit of hits) {
      if (!retrieved.has(hit)) read.push(passages[hit]);
      retrieved.add(hit);
      for (const answer of key.foundIn(hit)) {
        found.add(answer);
        present.add(key.answers[answer].names[0]);
      }
    }
    observation = { ...observation, results: hits.map((hit) => passages[hit]), read };
    return {
      reward: 0,
      signals: { found: [...present], queries: queries.length, stalled: found.size === before },
    };
  }

  const recallOf = (answers: number[]): number =>
    ratio(answers.filter((answer) => score.named.has(answer)).length, answers.length);

  return {
    observe: () => observation,
    step(action) {
      // Nobody would read the results of a search on the last turn: the answer is missing.
      last = ++turns === limits.turns && action.kind !== 'answer' ? { kind: 'bad-answer' } : action;
      switch (last.kind) {
        case 'search':
          return search(last.queries);
        case 'bad-search':
          observation = { ...observation, results: null };
          return { reward: 0, signals: { stalled: true } };
        case 'answer':
          score = key.score(last.names.map((name) => library.normalise(name)));
          return { reward: score.f1, stop: score.f1 >= SUCCESS_F1 ? 'success' : 'failure' };
        case 'bad-answer':
          return { reward: 0, stop: last === action ? 'malformed' : undefined, signals: { badFormat: true } };
      }
    },
    board(): SearchBoard {
      if (!last) {
        const answers = key.answers.map(({ names }) => names[0]);
        return { kind: 'question', text: question.text, answers, headCount };
      }
      if (last.kind === 'search') {
        return { ...last, results: hits.map((hit) => ({ ...passages[hit], answers: key.foundIn(hit) })) };
      }
      if (last.kind !== 'answer') return last;
      const wrong = [...new Set(last.names)].filter(
        (name) => key.namedBy(library.normalise(name)).length === 0,
      );
      return { kind: 'answer', ...score, named: [...score.named], wrong };
    },
    metrics() {
      const { precision, recall, f1, named } = score;
      const everything = observation.read.flatMap((passage) => namesIn(passage, titlesOnly));
      const answers = range(goldCount);
      return {
        recall,
        f1,
        precision,
        headRecall: recallOf(answers.slice(0, headCount)),
        // A lone answer is both head and tail.
        tailRecall: recallOf(answers.slice(Math.min(headCount, goldCount - 1))),
        retrievedRecall: ratio(found.size, goldCount),
        retrievedF1: key.score(everything.map((name) => library.normalise(name))).f1,
        searches,
        validEntities: named.size,
        goldCount,
      };
    },
  };
}
