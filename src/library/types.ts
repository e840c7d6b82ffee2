/** The library's data. It imports nothing, so that its users' compilers need nothing else. */

export interface Turn {
  /** The sum of `parts`, if it is left out. */
  reward?: number;
  /** The reward by name. `outcome` is the task's own score. */
  parts?: Record<string, number>;
  /** How many tokens the agent generated. By default, 1. */
  tokens?: number;
  /** Turns of one task with the same key began in the same state. */
  state?: string;
  observation?: string;
  action?: string;
  /** In a sequence, the task that it belongs to, counted from 0. By default, that of the turn before. */
  position?: number;
  /** `update` marks a turn that writes the note for the task at `position`. */
  kind?: 'solve' | 'update';
  /** 0 for a turn that is not the agent's own work. It gets no credit, though its reward counts. */
  mask?: number;
  /** A critic's value before the action. */
  value?: number;
}

export interface Rollout {
  turns: Turn[];
  /** Why it has no reward. It then gets no credit, and stays out of every baseline. */
  unscored?: string;
}

/** Rollouts of the same task. */
export interface Group {
  rollouts: Rollout[];
  id?: string;
  /** The training step. Whitening and reweighting take the groups of one step as their batch. */
  step?: number;
}

export type Setting = number | string | boolean;

export interface Log {
  format: string;
  groups: Group[];
  /** What was skipped, and what had to be guessed. */
  warnings: string[];
}

/** Means over the evaluation tasks. */
export interface Evaluation {
  reward: number;
  turns: number;
  /** For sequences of tasks. */
  successByPosition?: number[];
  rewardByPosition?: number[];
  /** The task's own measures. */
  metrics: Record<string, number>;
}

export interface Update {
  /** Counted from 1. */
  update: number;
  reward: number;
}

export interface Trained {
  before: Evaluation;
  after: Evaluation;
  /** The text of a run file, for `evaluate`, the command line or the page. */
  runFile: string;
}
