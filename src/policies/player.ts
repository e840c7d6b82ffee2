import type { Episode, Note, Turn } from '../core/rollout';
import type { Potentials } from '../envs/potentials';
import type { TurnContext } from '../envs/contract';

/** What a player adds to a turn. A text player gives its reply as `text`. */
export type Move<Action> = Pick<Turn, 'tokens' | 'reasoning' | 'decisions' | 'written' | 'value'> & {
  action: Action;
  text?: string;
  /** What it read before it wrote a note, if that was not the usual request. */
  prompt?: string;
};

/**
 * A turn to repeat instead of choosing, or only its first so many `tokens`. A player that repeats a whole turn still
 * takes from the rollout's stream what it would have drawn, so that the environment's luck stays as it was.
 */
export interface Recorded {
  turn: Turn;
  tokens?: number;
}

/**
 * A trainable policy, an LLM or a person, for one rollout. Only a player that has to wait returns
 * promises. One that throws a ServiceError leaves its rollout unscored.
 */
export interface Player {
  /** It needs prompts and closings even when nobody will look at the rollout. */
  readsText?: boolean;
  /** Returns what it reads in place of the rules, if anything. */
  begin(first: unknown, note: Note, tasksLeft: number): string | void;
  /** `prompt` is the observation as text, when the rollout is played with text. */
  act(
    context: TurnContext,
    prompt: string,
    observation: unknown,
    recorded?: Recorded,
  ): Move<unknown> | Promise<Move<unknown>>;
  observe?(observation: unknown): void;
  /** The action is null when the reply held no note. */
  writeNote(solved: Episode, recorded?: Recorded): Move<Note | null> | Promise<Move<Note | null>>;
  /** The critic's value of the turn that a cut removes. */
  value?(context: TurnContext, prompt: string): number | undefined | Promise<number | undefined>;
  potentials?(task: unknown): Potentials | undefined;
}
