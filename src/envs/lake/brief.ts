import type { Claim, StopReason } from '../../core/rollout';
import { BRIEF_FORMAT, NOTE, phrase, replyWords, UNKNOWN } from '../brief';
import type { BriefText } from '../contract';
import { LAKE_CLAIMS } from './agent';
import type { LakeAction, LakeObservation } from './game';
import { DIRECTIONS, neighbour } from './map';
import { CODES } from './text';

const CODE_WORDS = CODES.map((code) => String(code + 1));
const INTENTS: string[] = [...DIRECTIONS, UNKNOWN];
const CLOSINGS: Partial<Record<StopReason, string>> = { success: 'won', failure: 'fell' };

const LEGEND = `Walk across a frozen lake to the goal. A hole ends the task, and a move off the edge leaves you in place.
Your actions are 1, 2, 3 and 4. Each moves you one tile left, down, right or up, but you are not told which is which. What you find out may help in later tasks.
On each turn you are told where your last move went, what lies to your left, below you, to your right and above you, and which way the goal is.
${BRIEF_FORMAT} It is the way that you mean to go, which only you will read, and then the action. For example: left 1`;

/** What lies on each side, in the order of the directions. */
export function surroundings({ map, player }: LakeObservation): string[] {
  return CODES.map((direction) => {
    const cell = neighbour(map.side, player, direction);
    return cell === player ? 'edge' : cell === map.goal ? 'goal' : map.holes[cell] ? 'hole' : 'ice';
  });
}

/** One direction or two. */
export function bearing({ map: { side, goal }, player }: LakeObservation): string[] {
  const [down, right] = [
    Math.floor(goal / side) - Math.floor(player / side),
    (goal % side) - (player % side),
  ];
  return [...(down ? [down > 0 ? 'down' : 'up'] : []), ...(right ? [right > 0 ? 'right' : 'left'] : [])];
}

/** The direction of the last move. Undefined if it went nowhere, or there was none. */
export function lastDirection({ map, player, last }: LakeObservation): number | undefined {
  if (!last || last.from === player) return undefined;
  return CODES.find((direction) => neighbour(map.side, last.from, direction) === player);
}

function went(observation: LakeObservation): string | undefined {
  return observation.last && `went:${DIRECTIONS[lastDirection(observation)!] ?? 'nowhere'}`;
}

export function writeLakeNote(note: readonly Claim[]): string {
  const valueOf = (code: number): string =>
    note.find(({ subject }) => subject === LAKE_CLAIMS[code][0].subject)?.value ?? UNKNOWN;
  return CODES.map((code) => `${CODE_WORDS[code]} ${valueOf(code)}`).join(' ');
}

export const lakeBrief: BriefText<LakeObservation, LakeAction> = {
  words: [
    ...['lake', NOTE, ...CODE_WORDS, ...INTENTS, 'ice', 'hole', 'edge', 'goal', 'won', 'fell', 'stopped'],
    ...[...DIRECTIONS, 'nowhere'].map((way) => `went:${way}`),
    ...[...DIRECTIONS, 'down-left', 'down-right', 'up-left', 'up-right'].map((way) => `goal:${way}`),
  ],
  longest: { opening: 10, observation: 6, reply: 2, note: 8 },
  rules: () => LEGEND,
  opening: (_, note) => phrase('lake', note && `${NOTE} ${writeLakeNote(note)}`),
  observation: (observation) =>
    phrase(went(observation), ...surroundings(observation), `goal:${bearing(observation).join('-')}`),
  parse(reply) {
    const words = replyWords(reply.toLowerCase());
    if (words.length === 2 && INTENTS.includes(words[0])) words.shift();
    return words.length === 1 && CODE_WORDS.includes(words[0]) ? CODE_WORDS.indexOf(words[0]) : null;
  },
  format: (code) => (code === null ? '' : CODE_WORDS[code]),
  choices: () => CODE_WORDS.map((word) => ({ label: `Action ${word}`, reply: word })),
  // After a malformed reply nothing has moved, and the move before it has been told already.
  closing: (last, stop) => phrase(stop !== 'malformed' && went(last), CLOSINGS[stop] ?? 'stopped'),
  readNote(text) {
    const words = replyWords(text);
    const isEntry = (code: number): boolean =>
      words[2 * code] === CODE_WORDS[code] && INTENTS.includes(words[2 * code + 1]);
    if (words.length !== 2 * CODES.length || !CODES.every(isEntry)) return null;
    return CODES.flatMap((code) => LAKE_CLAIMS[code].filter(({ value }) => value === words[2 * code + 1]));
  },
};
