import type { TextInterface, TurnContext } from '../contract';
import type { SearchAction } from '../search/game';
import { closingOf, formatReply, parseReply, tagged } from '../search/replies';
import { QUESTION, type IslandObservation } from './game';
import type { Tag } from './tasks';

/** It leaves the tags unexplained, since what they mean is the thing to learn. */
export const RULES = `${QUESTION} There are many. Each turn, either search or answer.
A page names animals and links to other places, each link with a tag: top, deep or off. Search for a linked place to open its page. Not every page is about the island.
The answer is scored by F1, so both missing and wrong names cost you.`;

/** A search for each link, and an answer with everything read. */
export function readyActions(
  { links, read }: IslandObservation,
  context?: TurnContext,
): { label: string; action: SearchAction; tag?: Tag }[] {
  const searches = (context?.mustAnswer ? [] : links).map(({ tag, place }) => ({
    tag,
    label: `Search ${place} (${tag})`,
    action: { kind: 'search' as const, queries: [place] },
  }));
  const answer = { label: 'Answer with everything read', action: { kind: 'answer' as const, names: read } };
  return read.length > 0 || context?.mustAnswer ? [...searches, answer] : searches;
}

function describePage({ results }: IslandObservation): string {
  if (!results) return 'You have read nothing yet.';
  return results.length > 0
    ? `The page names: ${results.join(', ')}.`
    : 'That found nothing. Search for one linked place.';
}

export const islandText: TextInterface<IslandObservation, SearchAction> = {
  rules: () =>
    `${RULES}
Think between <think> and </think> if you like.
To search, send a JSON list of one place, such as ${tagged('search', ['cave'])}.
To finish, send a JSON list of names, such as ${tagged('answer', ['first name', 'second name'])}.`,
  observation(observation, { turn, stepLimit, mustAnswer }) {
    const links = observation.links.map(({ tag, place }) => `${place} (${tag})`).join(', ');
    const next = mustAnswer ? 'You must answer now.' : `Links: ${links}.`;
    return `${describePage(observation)} ${next}\nTurn ${turn + 1} of ${stepLimit}.`;
  },
  parse: (reply) => parseReply(reply, 1),
  format: formatReply,
  choices: (observation, context) =>
    readyActions(observation, context).map(({ label, action }) => ({ label, reply: formatReply(action) })),
  closing: (_, stop) => closingOf(stop),
};
