/**
 * The one data model: group → rollout → episode → turn → decision. All of it is plain JSON.
 * Training leaves out text, boards and decisions; a group is replayed to fill them in.
 */
import { sum } from './math';

export const STOP_REASONS = [
  'success',
  'failure',
  'step-limit',
  'truncated',
  'malformed',
  'service-error',
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** Named parts that add up. `outcome` is the task's own score; the others are shaping. */
export type Reward = Record<string, number>;

/** One readable statement of a note. A note holds at most one claim per subject. */
export interface Claim {
  subject: string;
  value: string;
  text: string;
}

/** All that passes between the episodes of a sequence: claims from the small policy, else free text. */
export type Note = readonly Claim[] | string;

export interface Decision {
  question: string;
  labels: string[];
  probabilities: number[];
  choice: number;
}

/** What the environment reports about a turn, for truncation rules and reward shaping. */
export interface Signals {
  /** No progress, by the task's own measure. */
  stalled?: boolean;
  /** How far a continuous estimate moved. */
  move?: number;
  /** The next turn must be the answer anyway, so no rule is checked on this one. */
  exempt?: boolean;
  /** The reply held no action at all. */
  untagged?: boolean;
  /** Gold entities in this turn's search results, including ones found before. */
  found?: string[];
  queries?: number;
  /** The answer was not well-formed. */
  badFormat?: boolean;
  /** A judge's reply, kept so that the turn can be replayed without the judge. */
  verdict?: string;
}

/** Ψ = −log b(truth) after a turn's feedback, or the squared error of a continuous estimate. */
export interface Potentials {
  agent: number;
  /** Of an ideal observer of the same feedback. */
  bayes: number;
  /** Ψ(the agent's update) − Ψ(a Bayes update of the agent's previous belief). */
  updateError: number;
}

export interface Turn {
  observation: string;
  action: string;
  reasoning?: string;
  reward: Reward;
  /** Generated tokens, or the small policy's decisions. */
  weight: number;
  /** Not the agent's own work, so it gets no credit. Its reward still counts. */
  masked?: boolean;
  signals?: Signals;
  /** The critic's value before the action. */
  value?: number;
  decisions?: Decision[];
  potentials?: Potentials;
  /** The environment's picture after the action, for its board view. */
  board?: unknown;
  /** The advantage that the trainer which logged this turn computed. */
  loggedAdvantage?: number;
}

export interface Cut {
  /** Index of the turn on which the rule fired. That turn is kept. */
  turn: number;
  reason: string;
  /** The critic's value of the state after the cut, when it stands in for the rest. */
  value?: number;
}

export interface Episode {
  kind: 'solve' | 'update';
  /** The task it solves, or writes the note for, counted from 0. */
  position: number;
  turns: Turn[];
  /** `truncated` whenever a rule fired, even if a forced answer then succeeded. */
  stop: StopReason;
  solved?: boolean;
  cut?: Cut;
  /** The note a solve episode was given, or the one an update episode wrote. */
  note?: Note;
  rules?: string;
  /** Feedback after the last action. */
  closing?: string;
  /** The picture and the potentials before the first action. */
  board?: unknown;
  potentials?: Potentials;
  /** The task's own measures, such as `recall`. Reward shaping divides by `goldCount`. */
  metrics?: Record<string, number>;
}

export interface Rollout {
  episodes: Episode[];
  /** Why it has no reward. Such a rollout gets no credit and stays out of every baseline. */
  unscored?: string;
  /** Who played it or where it came from, when a group mixes sources. */
  label?: string;
}

/** Rollouts of the same task or task sequence. */
export interface Group {
  id: string;
  rollouts: Rollout[];
  environment?: string;
  /** The training step it belongs to. */
  step?: number;
}

/** An estimator's working for one turn: advantage = weight · (return − baseline) / scale. */
export interface TurnCredit {
  return: number;
  baseline: number;
  scale: number;
  weight: number;
  advantage: number;
}

/** Indexed by rollout, then as `turnsOf` orders its turns. */
export type GroupCredit = TurnCredit[][];

export function turnsOf(rollout: Rollout): Turn[] {
  return rollout.episodes.flatMap((episode) => episode.turns);
}

export function turnReward(turn: Turn): number {
  let total = 0;
  for (const part in turn.reward) total += turn.reward[part];
  return total;
}

export function episodeOutcome(episode: Episode): number {
  return sum(episode.turns.map((turn) => turn.reward.outcome ?? 0));
}

export function rolloutReward(rollout: Rollout): number | null {
  return rollout.unscored === undefined ? sum(turnsOf(rollout).map(turnReward)) : null;
}

/** Rewards closer than this share of their size count as equal: float32 cannot tell them apart. */
export const EQUAL_WITHIN = 5e-7;

/** Two or more scored rollouts, all with the same reward: a group baseline learns nothing from it. */
export function isFlat(group: Group): boolean {
  const rewards = group.rollouts.map(rolloutReward).filter((reward) => reward !== null);
  const equalsFirst = (reward: number): boolean =>
    Math.abs(reward - rewards[0]) <= EQUAL_WITHIN * Math.abs(rewards[0]);
  return rewards.length > 1 && rewards.every(equalsFirst);
}

export function noteText(note: Note): string {
  return typeof note === 'string' ? note : note.map((claim) => claim.text).join('\n');
}
