/** A page is its animals and then its links, as in "fox owl off bay deep cave top reef". */
import { BRIEF_FORMAT, phrase, replyWords } from '../brief';
import type { BriefText } from '../contract';
import type { SearchAction } from '../search/game';
import type { IslandObservation } from './game';
import { ANIMALS, ANSWERS, HEAD, PLACES, TAGS } from './tasks';
import { readyActions, RULES } from './text';

function format(action: SearchAction): string {
  if (action.kind === 'search') return phrase('search', ...action.queries);
  if (action.kind === 'answer') return phrase('answer', ...action.names);
  return action.kind === 'bad-search' ? 'search' : '';
}

export const islandBrief: BriefText<IslandObservation, SearchAction> = {
  words: ['island', 'search', 'answer', 'now', 'nothing', 'done', ...TAGS, ...PLACES, ...ANIMALS],
  longest: { opening: 1, observation: HEAD + 2 * TAGS.length, reply: 1 + ANSWERS, note: 0 },
  rules: () =>
    `${RULES}
A page reads as its animals, then each link's tag and place: fox owl off bay deep cave top reef
To open a page: search cave
To finish: answer fox owl
The word "now" means that you must answer.
${BRIEF_FORMAT}`,
  opening: () => 'island',
  observation: ({ results, links }, { mustAnswer }) =>
    phrase(
      results?.length === 0 ? 'nothing' : results?.join(' '),
      mustAnswer ? 'now' : links.map(({ tag, place }) => `${tag} ${place}`).join(' '),
    ),
  parse(reply) {
    const [verb, ...words] = replyWords(reply.toLowerCase().replaceAll(',', ' '));
    if (verb === 'answer') return { kind: 'answer', names: words };
    if (verb !== 'search') return { kind: 'bad-answer' };
    return words.length === 1 ? { kind: 'search', queries: words } : { kind: 'bad-search' };
  },
  format,
  choices: (observation, context) =>
    readyActions(observation, context).map(({ label, action }) => ({ label, reply: format(action) })),
  closing: () => 'done',
};
