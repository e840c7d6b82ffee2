/** What the checks need to know of a rollout's text, so that the text need not be kept. */
import { bucketed } from '../../core/lists';
import { sum } from '../../core/math';
import { turnsOf, type Group, type Rollout, type Turn } from '../../core/rollout';
import { hashOf } from '../read/values';
import type { GroupFacts, RolloutFacts } from './facts';
import { gradeOf, type Grade } from './grading';
import { readingOf } from './measures';

export interface Reply {
  /** The characters of all that the agent wrote. */
  size: number;
  /** It wrote nothing. A reply that was not logged is not empty. */
  isEmpty: boolean;
  /** The hash of its text, if a peer has the same text and reward. */
  copy?: number;
  /** Where its last turn breaks off in mid-sentence: that turn's length in tokens (0 unless logged), words and characters. */
  brokenAt?: number[];
  /** How its final answer compares with the log's reference. */
  grade?: Grade;
}

export type Replies = Map<RolloutFacts, Reply>;

/** White space, end-of-text tokens and an empty thought. */
const NOTHING = /^(\s|<\|\w+\|>|<\/?(s|think|pad|eos)>)*$/;
const FINISHED =
  /([.!?…。！？؟।)\]}>）」』"'”`*$]|\p{Extended_Pictographic}\ufe0f?|(answer|####|答案|答え)[^\n]{0,24}|[:：=]\s*\S+)\s*$/iu;
const ENDING = 60;
/** Nobody sets a limit lower than about this many characters. */
const SHORTEST_CUT = 60;

const textOf = ({ reasoning, action }: Turn): string =>
  reasoning ? `${reasoning}\n${action}`.trim() : action;
const ownTurns = (rollout: Rollout): Turn[] => turnsOf(rollout).filter(({ masked }) => !masked);

/** As splitting at white space would count them, without making a string of each. */
function wordsIn(text: string): number {
  const [gap, trimmed] = [/\s+/g, text.trim()];
  let count = 1;
  while (gap.test(trimmed)) count++;
  return count;
}

function replyOf(rollout: Rollout, reference: unknown): Reply {
  const own = ownTurns(rollout);
  const last = own.at(-1);
  if (!last || rollout.textless) return { size: 0, isEmpty: false };
  const ending = textOf(last);
  const size = sum(own.map(({ action, reasoning = '' }) => action.length + reasoning.length));
  const isBlank = (turn: Turn): boolean =>
    NOTHING.test(textOf(turn)) && !turn.calls?.length && (turn.action !== '' || turn.tokens <= 4);
  const isBroken = ending.length >= SHORTEST_CUT && !FINISHED.test(ending.slice(-ENDING));
  return {
    size,
    isEmpty: size < 200 && own.every(isBlank) && (own[0].observation !== '' || last.tokens > 0),
    brokenAt: isBroken
      ? [rollout.tokensEstimated ? 0 : last.tokens, wordsIn(ending), ending.length]
      : undefined,
    grade: reference === undefined ? undefined : gradeOf(last.action, `${reference}`),
  };
}

/** Adds a group's replies. `told` is the group with its text, and `reference` names the field with the right answer. */
export function addReplies(replies: Replies, group: GroupFacts, told: Group, reference?: string): void {
  const read = reference === undefined ? undefined : readingOf(reference);
  const own = group.rollouts.map((facts, at) => replyOf(told.rollouts[at], read?.(facts, group)));
  // A log may hold the turns of its rollouts and none of their words.
  if (own.every(({ size }) => size === 0))
    told.rollouts
      .map(ownTurns)
      .forEach((turns, at) => (own[at].isEmpty &&= turns.length === 1 && turns[0].observation !== ''));
  const shared = (places: Iterable<number>, keyOf: (at: number) => unknown): number[][] =>
    bucketed(places, keyOf).filter(({ length }) => length > 1);
  const hashAt = (at: number): number => hashOf(ownTurns(told.rollouts[at]).map(textOf).join('\n'));
  const written = [...own.keys()].filter((at) => own[at].size > 0 && !own[at].isEmpty);
  // Few replies have a peer of their very size, so few need a hash.
  for (const alike of shared(written, (at) => `${own[at].size} ${group.rollouts[at].reward}`))
    for (const copies of shared(alike, hashAt)) {
      const hash = hashAt(copies[0]);
      for (const at of copies) own[at].copy = hash;
    }
  own.forEach((reply, at) => replies.set(group.rollouts[at], reply));
}
