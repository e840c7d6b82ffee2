import { largestSize } from '../../../core/math';
import type { GroupCredit, WrittenToken } from '../../../core/rollout';
import { NEGATIVE, POSITIVE, SERIES } from '../colours';
import { fixed, percent, signed } from '../format';

export interface Colouring {
  title: string;
  meaning: string;
  /** Undefined where the group was not recorded with it. */
  valueOf(token: WrittenToken, advantage: number): number | undefined;
  /** The colours below 0 and above it. Blue and orange are kept for credit. */
  colours: [string | undefined, string];
  /** The value that gets the full colour. By default, the largest on show. */
  reach?: number;
  write(value: number): string;
}

const [VIOLET, TEAL, PINK] = SERIES;

const points = (change: number): string => `${signed(100 * change, 1)} points`;

export const COLOURINGS = {
  advantage: {
    title: 'Advantage',
    meaning: 'A token gets its turn’s advantage, unless the estimator answers token by token.',
    valueOf: (_, advantage) => advantage,
    colours: [NEGATIVE, POSITIVE],
    write: signed,
  },
  probability: {
    title: 'Probability',
    meaning: 'How likely the model was to write this token here.',
    valueOf: ({ logProb }) => Math.exp(logProb),
    colours: [undefined, VIOLET],
    reach: 1,
    write: percent,
  },
  entropy: {
    title: 'Entropy',
    meaning: 'How unsure the model was at this place, in nats.',
    valueOf: ({ entropy }) => entropy,
    colours: [undefined, VIOLET],
    write: fixed,
  },
  ratio: {
    title: 'Ratio and clipping',
    meaning:
      'π / π_played at the update’s last step. A clipped token is struck out. With one step a batch and no staleness, every ratio is 1.',
    valueOf: ({ change }) => change && change.ratio - 1,
    colours: [PINK, TEAL],
    reach: 0.2,
    write: (offset) => fixed(1 + offset),
  },
  base: {
    title: 'Change since the base model',
    meaning: 'The token’s probability when it was written, less the base model’s at the same place.',
    valueOf: ({ change, logProb }) => change && Math.exp(logProb) - Math.exp(change.base),
    colours: [PINK, TEAL],
    reach: 0.5,
    write: points,
  },
} satisfies Record<string, Colouring>;

export type ColouringName = keyof typeof COLOURINGS;

/** The largest advantage of any of a group's tokens, so that all its turns share one scale. */
export function tokenReach(credit: GroupCredit): number {
  return largestSize(credit.flat().flatMap(({ advantage, byToken }) => byToken ?? advantage));
}

/** Stops short of the full colour, so that the text stays readable. */
export function shade({ colours }: Pick<Colouring, 'colours'>, value: number, reach: number): string {
  const strength = Math.min(1, Math.abs(value) / (reach || 1)) ** 0.75;
  return `color-mix(in oklab, ${colours[value < 0 ? 0 : 1] ?? colours[1]} ${Math.round(60 * strength)}%, var(--surface))`;
}
