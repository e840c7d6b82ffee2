/**
 * The one data model: group → rollout → episode → turn → decision. All of it is plain JSON.
 * Training leaves out text, boards and decisions; a group is replayed to fill them in.
 */
import { maximum, sum } from './math';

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

/** All that passes between the episodes of a sequence: claims from a trainable policy, else free text. */
export type Note = readonly Claim[] | string;

export interface Decision {
  question: string;
  labels: string[];
  probabilities: number[];
  choice: number;
}

/** What one update did to a token. The first three are its log-probabilities under those weights. */
export interface TokenChange {
  base: number;
  before: number;
  after: number;
  /** π / π_played at the update's last gradient step, and whether the loss clipped it there. */
  ratio: number;
  clipped: boolean;
}

/** A token that a language model in training wrote. */
export interface WrittenToken {
  text: string;
  logProb: number;
  entropy: number;
  /** The likeliest tokens at that place, with their probabilities. */
  likeliest: [string, number][];
  change?: TokenChange;
}

/**
 * What the environment reports about a turn. Each method that reads signals declares its own,
 * in the `signals.ts` beside it.
 */
export interface Signals {
  /** A judge's reply, kept so that the turn can be replayed without the judge. */
  verdict?: string;
}

export interface ToolCall {
  name: string;
  arguments: string;
}

export interface Turn {
  observation: string;
  action: string;
  reasoning?: string;
  reward: Reward;
  /** The task's own score, where the task split it into parts of the reward. Otherwise that is the part `outcome`. */
  score?: number;
  /** How many tokens were generated. For the small policy, each decision counts as one. */
  tokens: number;
  /** Turns of one task with the same key began in the same state. */
  state?: string;
  /** Not the agent's own work, so it gets no credit. Its reward still counts. */
  masked?: boolean;
  signals?: Signals;
  /** The critic's value before the action. */
  value?: number;
  /** What was found by playing on from it, or by solving the task: `forked`, and the true `q` and `v`. */
  measured?: Record<string, number>;
  decisions?: Decision[];
  written?: WrittenToken[];
  /** The environment's picture after the action, for its board view. */
  board?: unknown;
  /** The advantage that the trainer which logged this turn computed. It may be NaN or infinite. */
  loggedAdvantage?: number;
  /** The tools that it called. The action holds them too, as text. */
  calls?: ToolCall[];
  /** A log's own log-probability of each generated token, and the tokens' text if it has that. */
  logprobs?: number[];
  tokenTexts?: string[];
  /** A log's own entropy at each generated token. */
  entropies?: number[];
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
  /** `truncated` whenever a rule fired, even if a forced answer then succeeded. `ended` is for a log that does not say. */
  stop: StopReason | 'ended';
  solved?: boolean;
  cut?: Cut;
  /** The note a solve episode was given, or the one an update episode wrote. */
  note?: Note;
  rules?: string;
  /** Feedback after the last action. */
  closing?: string;
  /** The picture before the first action. */
  board?: unknown;
  /** The task's own measures, such as `recall`. */
  metrics?: Record<string, number>;
  /** Whether it ends by repeating itself. Only an episode whose text was left in its file has this. */
  repeats?: boolean;
}

/** A log's own fields, by their dotted paths. */
export type Fields = Record<string, string | number | boolean>;

export interface Rollout {
  episodes: Episode[];
  /** Why it has no reward. Such a rollout gets no credit and stays out of every baseline. */
  unscored?: string;
  /** Who played it or where it came from, when a group mixes sources. */
  label?: string;
  fields?: Fields;
  /** What the log gave a rollout that ended in an error. */
  loggedReward?: number;
  /** The log does not count each turn's tokens, so they were estimated from its text. */
  tokensEstimated?: boolean;
  /** The log holds none of its text, so its actions are blank without having been empty. */
  textless?: boolean;
}

/** Rollouts of the same task or task sequence. */
export interface Group {
  id: string;
  rollouts: Rollout[];
  environment?: string;
  /** The training step it belongs to. */
  step?: number;
  /** Names the same task at other steps, and in other runs. */
  task?: string;
}

/** A turn's advantage, with the named terms that its estimator made it from. */
export interface TurnCredit {
  advantage: number;
  terms: Record<string, number>;
  /** Where the estimator gave each token its own advantage. `advantage` is then their mean. */
  byToken?: number[];
}

export function tokenAdvantage({ advantage, byToken }: TurnCredit, token: number): number {
  return byToken?.[token] ?? advantage;
}

/** A turn of a group. `turn` counts over the whole rollout, as `turnsOf` does. */
export interface Cell {
  rollout: number;
  turn: number;
}

/** Indexed by rollout, then as `turnsOf` orders its turns. */
export type GroupCredit = TurnCredit[][];

export function turnsOf(rollout: Rollout): readonly Turn[] {
  const { episodes } = rollout;
  return episodes.length === 1 ? episodes[0].turns : episodes.flatMap((episode) => episode.turns);
}

/** Its one name, in the map, the transcript and a report. */
export function rolloutName({ label }: Pick<Rollout, 'label'>, index: number): string {
  return label ?? `Rollout ${index + 1}`;
}

export function turnReward(turn: Turn): number {
  let total = 0;
  for (const part in turn.reward) total += turn.reward[part];
  return total;
}

export function turnOutcome({ score, reward }: Turn): number {
  return score ?? reward.outcome ?? 0;
}

export function episodeOutcome(episode: Episode): number {
  return sum(episode.turns.map(turnOutcome));
}

export function rolloutReward(rollout: Rollout): number | null {
  return rollout.unscored === undefined ? sum(turnsOf(rollout).map(turnReward)) : null;
}

/** Σ |part|. Parts can cancel, so it is this and not the reward that says how large rounding may be. */
export function rewardSize(turn: Turn): number {
  let size = 0;
  for (const part in turn.reward) size += Math.abs(turn.reward[part]);
  return size;
}

/** Two sums that differ by less than this share of their terms' size differ only by float64's rounding. */
export const ROUNDING = 1e-13;

/** Two or more scored rollouts, all with the same reward: a group baseline learns nothing from it. */
export function isFlat(group: Group): boolean {
  const scored = group.rollouts.filter((rollout) => rollout.unscored === undefined).map(turnsOf);
  const rewards = scored.map((turns) => sum(turns.map(turnReward)));
  const slack = ROUNDING * maximum(scored.map((turns) => sum(turns.map(rewardSize))));
  return rewards.length > 1 && rewards.every((reward) => Math.abs(reward - rewards[0]) <= slack);
}

export function noteText(note: Note): string {
  return typeof note === 'string' ? note : note.map((claim) => claim.text).join('\n');
}
