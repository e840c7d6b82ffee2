import { alchemy } from './alchemy';
import { circuits } from './circuits';
import { faults } from './faults';
import { island } from './island';
import { lake } from './lake';
import { movies } from './movies';
import { numbers } from './numbers';
import { own } from './own';
import { preferences } from './preferences';
import { chores } from './probes/chores';
import { deadTail } from './probes/deadTail';
import { keyDoor } from './probes/keyDoor';
import { locks } from './probes/locks';
import { puzzles } from './puzzles';
import { search } from './search';
import { terminal } from './terminal';

const COD_ENVIRONMENTS = { lake, alchemy, terminal };
export const SPADER_ENVIRONMENTS = { search, island };
export const T3_ENVIRONMENTS = { circuits, numbers, preferences, movies, puzzles, faults };
export const PROBES = { chores, keyDoor, locks, deadTail };

/** An environment's name is also the config section that holds its options. */
export const ENVIRONMENTS = {
  ...COD_ENVIRONMENTS,
  ...SPADER_ENVIRONMENTS,
  ...T3_ENVIRONMENTS,
  ...PROBES,
  own,
};

export type EnvironmentName = keyof typeof ENVIRONMENTS;
