import type { TextInterface, TurnContext } from '../contract';
import { TOP_K } from './bm25';
import type { SearchAction, SearchObservation } from './game';
import { IN_TITLE, namesIn, questionKeywords, readingOf } from './reading';
import { closingOf, formatReply, parseReply, tagged } from './replies';

const CLUES_OFFERED = 6;

function searchFormat({ maxQueries }: SearchObservation): string {
  const count = maxQueries === 1 ? 'one query' : `1 to ${maxQueries} queries`;
  return `a JSON list of ${count}, such as ${tagged('search', ['rivers Thailand'])}`;
}

function describeResults(observation: SearchObservation, turn: number): string {
  const { question, results } = observation;
  if (turn === 0) return `Question: ${question}`;
  if (!results) return `Your search could not be read. Send ${searchFormat(observation)}.`;
  const lines = results.map(({ title, text }, rank) => `[${rank + 1}] ${title && `${title}: `}${text}`);
  return lines.join('\n') || 'No passage matched.';
}

function choices(
  { question, results, read, titlesOnly }: SearchObservation,
  context?: TurnContext,
): { label: string; reply: string }[] {
  const keywords = questionKeywords(question);
  const stem = keywords.map(({ word }) => word).join(' ');
  const clues = (results ?? [])
    .flatMap((passage) => readingOf(passage).keywords)
    .filter(
      ({ term, isName, places }) =>
        isName && !(places & IN_TITLE) && !keywords.some((own) => own.term === term),
    );
  const queries = [...new Set([stem, ...clues.map(({ word }) => `${stem} ${word}`)])].slice(
    0,
    1 + CLUES_OFFERED,
  );
  const matching = read.filter((passage) =>
    keywords.every(({ term }) => readingOf(passage).byTerm.has(term)),
  );
  const answers = Object.entries({ 'what matches every word': matching, 'everything retrieved': read })
    .filter(([, passages]) => passages.length > 0)
    .map(([what, passages]) => ({
      label: `Answer with ${what}`,
      reply: tagged('answer', [...new Set(passages.flatMap((passage) => namesIn(passage, titlesOnly)))]),
    }));
  if (context?.mustAnswer) return answers;
  return [
    ...queries.map((query) => ({ label: `Search “${query}”`, reply: tagged('search', [query]) })),
    ...answers,
  ];
}

export const searchText: TextInterface<SearchObservation, SearchAction> = {
  rules: (first) =>
    `Find every answer to a question that has many. Each turn, think between <think> and </think> if you like, then either search or answer.
To search, send ${searchFormat(first)}. Each query returns the ${TOP_K} passages that best match its words. Use clues in what you read to find more.
To finish, send a JSON list of names, such as ${tagged('answer', ['first name', 'second name'])}. It is scored by F1, so both missing and wrong names cost you.${first.titlesOnly ? ' Every answer is the title of a passage.' : ''}`,
  observation: (observation, { turn, stepLimit, mustAnswer }) =>
    `${describeResults(observation, turn)}\nTurn ${turn + 1} of ${stepLimit}.${mustAnswer ? ' You must answer now.' : ''}`,
  parse: (reply, { maxQueries }) => parseReply(reply, maxQueries),
  format: formatReply,
  choices,
  closing: (_, stop) => closingOf(stop),
};
