import type { IslandObservation } from '../../src/envs/island/game';
import type { CreateTeacher } from './teacher';

export interface Habits {
  /** The chance that it takes a page's deep link. At 1/3 it is blind to the tags. */
  deep: number;
  /** The chance that it answers when it could search on. */
  stop: number;
}

/** It answers with every animal that it has read, in alphabetical order, which a small model learns soonest. */
export function islandTeacher({ deep, stop }: Habits): CreateTeacher<IslandObservation> {
  return (_first, _note, rng) => ({
    reply({ links, read }, { turn, mustAnswer }) {
      if (mustAnswer || (turn > 0 && rng.chance(stop))) return ['answer', ...[...read].sort()].join(' ');
      const goesDeep = turn > 0 && rng.chance(deep);
      return `search ${rng.pick(links.filter(({ tag }) => (tag === 'deep') === goesDeep)).place}`;
    },
  });
}
