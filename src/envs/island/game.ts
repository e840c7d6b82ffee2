import type { Game, Step } from '../contract';
import type { SearchAction, SearchBoard } from '../search/game';
import { AnswerKey } from '../search/scoring';
import { normaliseName } from '../search/words';
import { ANSWERS, HEAD, type IslandTask, type Link, type Tag } from './tasks';

export const QUESTION = 'Which animals live on the island?';

/** More than guessing can score: to name every animal gives 0.63. */
const SUCCESS_F1 = 0.8;

export interface IslandObservation {
  /** What the last search showed. Null before the first, and empty if it followed no link. */
  results: string[] | null;
  links: Link[];
  /** Every animal shown so far, in order of arrival. */
  read: string[];
}

/** A search also keeps the links that it chose among. */
export type IslandBoard =
  | Exclude<SearchBoard, { kind: 'search' }>
  | (Extract<SearchBoard, { kind: 'search' }> & { offered: Link[]; taken?: Tag });

export function startIsland(task: IslandTask, turnLimit: number): Game<IslandObservation, SearchAction> {
  const { answers, strangers } = task;
  const key = new AnswerKey(
    answers.map((name) => ({ names: [name] })),
    [],
  );
  const followed: Tag[] = [];
  const count = (tag: Tag): number => followed.filter((other) => other === tag).length;
  let observation: IslandObservation = { results: null, links: task.links[0], read: [] };
  let last: SearchAction | undefined;
  let offered: Link[] = [];
  let taken: Tag | undefined;
  let score = key.score([]);
  let turns = 0;
  let searches = 0;

  function resultsOf(tag: Tag): string[] {
    if (tag === 'top') return answers.slice(0, HEAD);
    return [tag === 'deep' ? answers[HEAD + count(tag)] : strangers[count(tag)]];
  }

  function search(query: string): Step {
    searches++;
    offered = observation.links;
    taken = offered.find(({ place }) => place === normaliseName(query))?.tag;
    const results = taken ? resultsOf(taken) : [];
    if (taken) followed.push(taken);
    const found = results.filter((name) => answers.includes(name));
    const stalled = found.every((name) => observation.read.includes(name));
    observation = {
      results,
      links: task.links[followed.length],
      read: [...new Set([...observation.read, ...results])],
    };
    return { reward: 0, signals: { found, queries: 1, stalled } };
  }

  const recallOf = (from: number, to: number): number =>
    [...score.named].filter((answer) => answer >= from && answer < to).length / (to - from);

  return {
    observe: () => observation,
    step(action) {
      // Nobody would read the results of a search on the last turn: the answer is missing.
      last = ++turns === turnLimit && action.kind !== 'answer' ? { kind: 'bad-answer' } : action;
      switch (last.kind) {
        case 'search':
          return search(last.queries[0]);
        case 'bad-search':
          observation = { ...observation, results: [] };
          return { reward: 0, signals: { stalled: true } };
        case 'answer':
          score = key.score(last.names.map(normaliseName));
          return { reward: score.f1, stop: score.f1 >= SUCCESS_F1 ? 'success' : 'failure' };
        case 'bad-answer':
          return { reward: 0, stop: last === action ? 'malformed' : undefined, signals: { badFormat: true } };
      }
    },
    board(): IslandBoard {
      if (!last) return { kind: 'question', text: QUESTION, answers, headCount: HEAD };
      if (last.kind === 'answer') {
        const wrong = [...new Set(last.names)].filter((name) => !answers.includes(normaliseName(name)));
        return { kind: 'answer', ...score, named: [...score.named], wrong };
      }
      if (last.kind !== 'search') return last;
      const results = observation.results!.map((title) => ({
        title,
        text: '',
        answers: key.namedBy(title),
      }));
      return { ...last, results, offered, taken };
    },
    metrics: () => ({
      recall: score.recall,
      f1: score.f1,
      precision: score.precision,
      headRecall: recallOf(0, HEAD),
      tailRecall: recallOf(HEAD, ANSWERS),
      retrievedRecall: observation.read.filter((name) => answers.includes(name)).length / ANSWERS,
      retrievedF1: key.score(observation.read).f1,
      deepLinks: count('deep'),
      searches,
      validEntities: score.named.size,
      goldCount: ANSWERS,
    }),
  };
}
