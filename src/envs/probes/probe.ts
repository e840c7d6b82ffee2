/** A probe is a small Markov decision process, so that it can be solved as well as played. Play starts at node 0. */

export interface Move {
  /** Absent when the task ends. */
  next?: number;
  /** The mean, and how far to either side of it the reward falls, at even odds. */
  reward: number;
  noise?: number;
  verdict: 'right' | 'wrong' | 'idle';
}

export interface Probe {
  horizon: number;
  actions: number;
  /** A node is all that is true. A state is what the player sees of it. */
  nodes: number;
  states: number;
  stateOf(node: number): number;
  move(node: number, action: number, turn: number): Move;
  /** A reward is paid this many turns after it is earned, or at the end. */
  delay?: number;
  rules: string;
  /** For the player. */
  describeState(state: number): string;
  /** For the board, so it may tell what is hidden. */
  describeNode(node: number): string;
}

/** Where a turn began, what was done, and the mean of what had been earned but not yet paid. */
export interface ProbeStep {
  node: number;
  action: number;
  owed: number;
}

declare module '../../core/rollout' {
  interface Signals {
    probe?: ProbeStep;
  }
}

export const ACTION_NAMES = 'ABCDEFGH';
