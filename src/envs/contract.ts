/** What every environment offers. Its game holds the task, and its text turns observations into prompts for any player. */
import type * as z from 'zod';
import type { Rng } from '../core/rng';
import type { Claim, Reward, Signals, StopReason } from '../core/rollout';
import { integerSetting } from '../core/settings';
import type { Probe } from './probes/probe';

export type Split = 'train' | 'test';

export interface TurnContext {
  /** Counted from 0. */
  turn: number;
  stepLimit: number;
  /** This is the last turn, because of the limit or because a rule cut the episode. */
  mustAnswer: boolean;
}

export interface Step {
  /** The task's own score for this turn. */
  reward: number;
  /** Named parts that add up to it. */
  parts?: Reward;
  /** Set when the task ends by itself. The runner applies the step limit and truncation. */
  stop?: 'success' | 'failure' | 'malformed';
  signals?: Signals;
}

/** One task being played. Deterministic given the task, the actions and any `rng`. */
export interface Game<Observation, Action> {
  /** What the player sees now: plain data, never changed later, and all of it told by the text. */
  observe(): Observation;
  /**
   * A bad action is a step like any other. A ServiceError leaves the rollout unscored. In a replay, `recorded` holds
   * the signals of this turn, so that a judge need not be asked twice.
   */
  step(action: Action, recorded?: Signals): Step | Promise<Step>;
  /** Plain JSON for the board view. It may show hidden state, as no player sees it. */
  board(): unknown;
  /** Read when the episode ends, however it ends. Always the same keys. */
  metrics?(): Record<string, number>;
  /** A key that is equal whenever the player is in the same state. By default, the observation decides. */
  state?(): string | undefined;
  /** Frees what it holds, however the episode ended. */
  close?(): void;
}

export interface TextInterface<Observation, Action> {
  /** Shown once. Includes the reply format. */
  rules(first: Observation): string;
  observation(observation: Observation, context: TurnContext): string;
  /** Total: an unreadable reply becomes an action that the game treats as malformed. */
  parse(reply: string, observation: Observation): Action;
  format(action: Action, observation: Observation): string;
  /** Ready replies, for a person to click. Where `context` says that only an answer counts, they are answers. */
  choices(observation: Observation, context?: TurnContext): { label: string; reply: string }[];
  closing(last: Observation, stop: StopReason): string;
}

/**
 * The same game in a few words from a closed list, for a small language model. It tells only what is visible, and
 * works nothing out. Its `rules` are a legend for those who have not been trained on it.
 */
export interface BriefText<Observation, Action> extends TextInterface<Observation, Action> {
  /** Every word that it may show, or that a reply may need. */
  words: string[];
  /** What is told once. With a note, the note is part of it. */
  opening(first: Observation, note?: readonly Claim[]): string;
  /** Null for text that is no note. Absent where no note is kept. */
  readNote?(text: string, first: Observation): Claim[] | null;
  /** In words. A closing is no longer than an observation. */
  longest: { opening: number; observation: number; reply: number; note: number };
}

/** An environment with its options applied and its data loaded. */
export interface World<Task = unknown, Observation = unknown, Action = unknown> {
  stepLimit: number;
  /** A sequence of tasks that share whatever the environment keeps fixed. */
  createTasks(rng: Rng, count: number, split: Split): Task[];
  /** A game whose rewards are noisy draws them from `rng`, which is the rollout's, so that a fork draws them again. */
  start(task: Task, rng?: Rng): Game<Observation, Action> | Promise<Game<Observation, Action>>;
  /** The process behind it, if it is one that can be solved. */
  probe?: Probe;
  text: TextInterface<Observation, Action>;
  /** It may be absent unless the resources asked for it. */
  brief?: BriefText<Observation, Action>;
  /** Every claim a note could hold in this task, for editing one by hand. */
  claims?(first: Observation): Claim[];
}

/** The user's own tasks or environment, already read from their file. The environment validates `content`. */
export interface Dataset {
  environment: string;
  name: string;
  content: unknown;
}

export interface Resources {
  /** It will be played in brief text. */
  brief?: boolean;
  dataset?: Dataset;
  /** A remote model, for environments that can hand their judging to one. */
  judge?: (prompt: string) => Promise<string>;
}

/** What the page needs to know up front. The rest loads on demand. */
export interface Environment<Options extends z.ZodObject = z.ZodObject> {
  title: string;
  summary: string;
  /** A flat object of settings from `core/settings`. */
  options: Options;
  /** The task's own T3 rule, if it has one: cut after `window` turns whose `stalled` signal is set. */
  stall?: { window: number; meaning: string };
  /** It reports `move`, so the ground-truth-free rules apply. */
  hasEstimate?: boolean;
  /** It reports `found` and `goldCount`, so discovery rewards apply. */
  hasEntities?: boolean;
  /** Its agent reads and reviews a note. */
  hasNotes?: boolean;
  /** Its world has `brief` text. */
  hasBriefText?: boolean;
  /** No built-in task of the test split is ever drawn for training. Only then are its results called unseen. */
  holdsOut?: boolean;
  /** Its world has a `probe`. */
  isProbe?: boolean;
  load(options: z.output<Options>, resources: Resources): Promise<World>;
}

export function defineEnvironment<Options extends z.ZodObject>(
  environment: Environment<Options>,
): Environment<Options> {
  return environment;
}

export const turnsSetting = (
  initial: number,
  max = 40,
  help = 'The most turns in an episode, the answer included.',
): z.ZodDefault<z.ZodNumber> => integerSetting({ title: 'Turn limit', help, min: 2, max, initial });
