import type { Agent } from '../agent';
import type { SearchAction } from '../search/game';
import { LINK_FEATURES } from './features';
import type { IslandObservation } from './game';
import { ANSWERS } from './tasks';
import { readyActions } from './text';

/** The small policy chooses among the ready actions, and is handed each link's tag. */
export function islandAgent(first: IslandObservation): Agent<IslandObservation, SearchAction> {
  let seen = first;
  return {
    act: (choose, context) =>
      choose({
        question: 'Search or answer?',
        features: LINK_FEATURES,
        candidates: readyActions(seen, context),
        describe: ({ tag }, row) => void (row[LINK_FEATURES.at[tag ?? 'answer']] = 1),
        label: ({ label }) => label,
      }).action,
    observe: (observation) => void (seen = observation),
    situation: () => ({ confidence: 0, nearness: seen.read.length / ANSWERS }),
  };
}
