import type { Game } from '../contract';
import { successReward } from '../notes/conventions';
import { neighbour, type LakeMap } from './map';

export interface LakeTask {
  map: LakeMap;
  /** The hidden direction of each action code. */
  mapping: number[];
}

export interface LakeObservation {
  map: LakeMap;
  player: number;
  last?: { code: number; from: number };
}

/** An action code from 0 to 3, or null for a reply that holds none. */
export type LakeAction = number | null;

export interface LakeBoard extends LakeTask {
  path: number[];
}

export function startLake({ map, mapping }: LakeTask, stepLimit: number): Game<LakeObservation, LakeAction> {
  const path = [map.start];
  let observation: LakeObservation = { map, player: map.start };
  return {
    observe: () => observation,
    step(code) {
      if (code === null) return { reward: 0, stop: 'malformed' };
      const from = observation.player;
      const player = neighbour(map.side, from, mapping[code]);
      const stalled = path.includes(player);
      path.push(player);
      observation = { map, player, last: { code, from } };
      if (player === map.goal) return { reward: successReward(path.length - 1, stepLimit), stop: 'success' };
      return map.holes[player] ? { reward: 0, stop: 'failure' } : { reward: 0, signals: { stalled } };
    },
    state: () => String(observation.player),
    board: (): LakeBoard => ({ map, mapping, path: [...path] }),
  };
}
