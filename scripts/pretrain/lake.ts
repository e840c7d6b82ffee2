import { LAKE_CLAIMS } from '../../src/envs/lake/agent';
import { bearing, lastDirection, surroundings, writeLakeNote } from '../../src/envs/lake/brief';
import type { LakeObservation } from '../../src/envs/lake/game';
import { DIRECTIONS } from '../../src/envs/lake/map';
import { CODES } from '../../src/envs/lake/text';
import { firstOf, type CreateTeacher } from './teacher';

/** It steps towards the goal over ice, without turning back if it can help it, and believes its note until a move refutes it. */
export const lakeTeacher: CreateTeacher<LakeObservation> = (first, note, rng) => {
  const believed = CODES.map((code): number => LAKE_CLAIMS[code].findIndex((claim) => note.includes(claim)));
  let before = first;

  function learn(now: LakeObservation): void {
    if (now === before || !now.last) return;
    const edges = CODES.filter((direction) => surroundings(before)[direction] === 'edge');
    const went = lastDirection(now) ?? (edges.length === 1 ? edges[0] : undefined);
    const { code } = now.last;
    if (went !== undefined)
      CODES.forEach(
        (other) =>
          (believed[other] = other === code ? went : believed[other] === went ? -1 : believed[other]),
      );
    else if (!edges.includes(believed[code])) believed[code] = -1;
    before = now;
  }

  return {
    reply(now, _, careless) {
      learn(now);
      const tiles = surroundings(now);
      const back = ((lastDirection(now) ?? NaN) + 2) % 4;
      const safe = CODES.filter((direction) => tiles[direction] === 'ice');
      const onward = safe.filter((direction) => direction !== back);
      const towards = onward.filter((direction) => bearing(now).includes(DIRECTIONS[direction]));
      const way = rng.pick(
        firstOf(
          CODES.filter((direction) => tiles[direction] === 'goal'),
          towards,
          onward,
          safe,
          CODES,
        ),
      );
      const codes = firstOf(
        CODES.filter((code) => believed[code] === way),
        CODES.filter((code) => believed[code] < 0),
        CODES,
      );
      return `${DIRECTIONS[way]} ${1 + rng.pick(careless ? CODES : codes)}`;
    },
    note(last, _, isCareless) {
      learn(last);
      return writeLakeNote(
        CODES.flatMap((code) => LAKE_CLAIMS[code][isCareless() ? rng.integer(-1, 3) : believed[code]] ?? []),
      );
    },
  };
};
