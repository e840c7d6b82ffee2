/** What an environment reports of a turn's progress, for the truncation rules. */
export {};

declare module '../../core/rollout' {
  interface Signals {
    /** No progress, by the task's own measure. */
    stalled?: boolean;
    /** How far a continuous estimate moved. */
    move?: number;
    /** The next turn must be the answer anyway, so no rule is checked on this one. */
    exempt?: boolean;
    /** The reply held no action at all. */
    untagged?: boolean;
  }
}
