/** T3's measure of a belief: Ψ = −log b(truth), or the squared error of a continuous estimate. */
export interface Potentials {
  agent: number;
  /** Of an ideal observer of the same feedback. */
  bayes: number;
  /** Ψ(the agent's update) − Ψ(a Bayes update of the agent's previous belief). */
  updateError: number;
}

declare module '../core/rollout' {
  interface Turn {
    /** After the turn's feedback. */
    potentials?: Potentials;
  }
  interface Episode {
    /** Before the first action. */
    potentials?: Potentials;
  }
}
