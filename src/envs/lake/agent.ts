import type { Choose } from '../features';
import type { Claim, StopReason } from '../../core/rollout';
import type { Agent, Situation, Topic } from '../agent';
import { ACTION_FEATURES } from '../notes/features';
import type { LakeAction, LakeObservation } from './game';
import { DIRECTIONS, distancesToGoal, neighbour, type LakeMap } from './map';
import { CODES, codeName } from './text';

const { at } = ACTION_FEATURES;

/** Indexed by code, then direction. */
export const LAKE_CLAIMS: Claim[][] = CODES.map((code) =>
  DIRECTIONS.map((value) => ({ subject: codeName(code), value, text: `${codeName(code)} moves ${value}` })),
);

// A set of directions is a 4-bit mask.
const ALL = 0b1111;
const COUNT = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/** No two codes share a direction, so one that is settled rules its direction out for the rest. */
function eliminate(possible: number[]): void {
  for (let pass = 0; pass < 2; pass++) {
    for (const code of CODES) {
      if (COUNT[possible[code]] !== 1) continue;
      for (const other of CODES) if (COUNT[possible[other]] > 1) possible[other] &= ~possible[code];
    }
  }
}

export class LakeAgent implements Agent<LakeObservation, LakeAction> {
  private readonly map: LakeMap;
  private readonly distances: number[];
  private player: number;
  private lastCode = 0;
  /** The directions each code may still have, by this episode's moves alone. */
  private readonly possible = [ALL, ALL, ALL, ALL];
  /** The direction the note gives each code, or none. */
  private readonly noted = [0, 0, 0, 0];

  constructor(first: LakeObservation, note: readonly Claim[]) {
    this.map = first.map;
    this.player = first.player;
    this.distances = distancesToGoal(first.map);
    for (const { subject, value } of note) {
      const code = LAKE_CLAIMS.findIndex((claims) => claims[0].subject === subject);
      if (code >= 0) this.noted[code] = 1 << DIRECTIONS.indexOf(value as never);
    }
  }

  act(choose: Choose): LakeAction {
    const closer = this.directionsTo((cell) => this.distances[cell] < this.distances[this.player]);
    const fatal = this.directionsTo((cell) => this.map.holes[cell]);
    const believed = this.withNote();
    this.lastCode = choose({
      question: 'Which action?',
      features: ACTION_FEATURES,
      candidates: CODES,
      describe: (code, row) => {
        const seen = this.possible[code];
        const guess = believed[code];
        if (COUNT[seen] === 1) {
          row[seen & closer ? at.seenHelps : seen & fatal ? at.seenHarms : at.seenWastes] = 1;
        } else if (COUNT[guess] === 1) {
          row[guess & closer ? at.noteHelps : guess & fatal ? at.noteHarms : at.noteWastes] = 1;
        } else {
          row[at.untested] = 1;
          row[at.mayHelp] = COUNT[guess & closer] / COUNT[guess];
          row[at.mayHarm] = COUNT[guess & fatal] / COUNT[guess];
        }
      },
      label: codeName,
    });
    return this.lastCode;
  }

  observe({ player }: LakeObservation): void {
    this.learnThatLastMoveLedTo((cell) => cell === player);
    this.player = player;
  }

  situation(): Situation {
    const settled = this.withNote().filter((directions) => COUNT[directions] === 1);
    return { confidence: settled.length / CODES.length, nearness: 1 / this.distances[this.player] };
  }

  review(stop: StopReason): Topic[] {
    // The transcript omits the last move's result, but the closing line tells what kind of tile it hit.
    if (stop === 'success') this.learnThatLastMoveLedTo((cell) => cell === this.map.goal);
    if (stop === 'failure') this.learnThatLastMoveLedTo((cell) => this.map.holes[cell]);
    return LAKE_CLAIMS.map((claims, code) => ({
      subject: claims[0].subject,
      options: claims.map((claim, direction) => {
        const possible = this.possible[code];
        const evidence =
          possible === 1 << direction ? 'confirmed' : possible & (1 << direction) ? 'none' : 'refuted';
        return { claim, evidence };
      }),
    }));
  }

  /** What each code may do if the note is right wherever this episode has not refuted it. */
  private withNote(): number[] {
    const believed = this.possible.map((directions, code) => directions & this.noted[code] || directions);
    eliminate(believed);
    return believed;
  }

  private directionsTo(matches: (cell: number) => boolean): number {
    let directions = 0;
    for (let direction = 0; direction < DIRECTIONS.length; direction++) {
      if (matches(neighbour(this.map.side, this.player, direction))) directions |= 1 << direction;
    }
    return directions;
  }

  private learnThatLastMoveLedTo(matches: (cell: number) => boolean): void {
    this.possible[this.lastCode] &= this.directionsTo(matches);
    eliminate(this.possible);
  }
}
