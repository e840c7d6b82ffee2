/** What an environment reports of a turn's search, for SPADER's shaping. It also divides by the metric `goldCount`. */
export {};

declare module '../../core/rollout' {
  interface Signals {
    /** Gold entities in this turn's search results, including ones found before. */
    found?: string[];
    queries?: number;
    /** The answer was not well-formed. */
    badFormat?: boolean;
  }
}
