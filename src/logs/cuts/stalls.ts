/** Which turns of a logged task made no progress: by the log's own signal, by redundancy, or by a user's rule. */
import { redundancy } from '../../algorithms/truncation/methods/redundancy';
import type { TruncationOptions } from '../../algorithms/truncation/options';
import { reasonToCut } from '../../algorithms/truncation/rule';
import { described, listIn, userTurnOf, type UserTurn } from '../../algorithms/userTurn';
import { InputError } from '../../core/errors';
import { Rng } from '../../core/rng';
import type { Episode, Turn } from '../../core/rollout';

export interface StallTurn extends UserTurn {
  /** What the environment answered. */
  reply: string;
  tools: string[];
}

/** Calls a user's stall rule, and throws an InputError if that throws or hangs. */
export type StallRule = (turns: StallTurn[]) => unknown;

export const NO_STALL_RULE =
  'Your stall rule must be a module like: export default (turns) => turns.map((turn) => false)';

/** Actions with no words all look alike to the redundancy rule, as in a log that holds only numbers. */
export const hasWords = ({ action }: Turn): boolean => /[\p{L}\p{N}]/u.test(action);

export function loggedStalls({ turns }: Episode): boolean[] {
  return turns.map(({ signals }) => signals?.stalled === true);
}

export function redundantTurns({ turns }: Episode, options: TruncationOptions): boolean[] {
  const context = { rule: redundancy, options, rng: new Rng(0) };
  const soFar: Turn[] = [];
  return turns.map((turn) => {
    soFar.push(turn);
    return !turn.masked && hasWords(turn) && reasonToCut(soFar, context) !== undefined;
  });
}

/** `where` names the rollout in a message. With `shown`, the rule sees only that many turns. */
export function userStalls(episode: Episode, rule: StallRule, where: string, shown = Infinity): boolean[] {
  const turns = episode.turns.slice(0, shown).map((turn, at) => ({
    ...userTurnOf(turn, episode.position),
    reply: episode.turns[at + 1]?.observation ?? episode.closing ?? '',
    tools: turn.calls?.map(({ name }) => name) ?? [],
  }));
  const { length } = turns;
  try {
    const result = rule(turns);
    const flags = listIn(result);
    if (flags?.length !== length)
      throw new InputError(
        `Your stall rule returned ${described(result)} where a list of ${length} was due, one flag for each turn.`,
      );
    const bad = flags.findIndex((flag) => ![true, false, 1, 0].includes(flag as boolean));
    if (bad >= 0)
      throw new InputError(
        `Your stall rule returned ${described(flags[bad])} for turn ${bad + 1}, where true or false was due.`,
      );
    return flags.map(Boolean);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.message} (In ${where}.)`) : error;
  }
}

/** In training a rule sees only the turns so far. One whose first flag goes when the later turns do has used hindsight. */
export function looksAhead(episode: Episode, flags: boolean[], rule: StallRule, where: string): boolean {
  const first = flags.indexOf(true);
  return first >= 0 && first < flags.length - 1 && !userStalls(episode, rule, where, first + 1)[first];
}
