/**
 * The features of one kind of decision. A network stores its inputs by name, so a name means the
 * same in every environment, and a name it never trained on has no effect on it.
 */
export interface FeatureSet<Key extends string = string> {
  names: string[];
  help: string[];
  /** Where each feature sits in a row. */
  at: Record<Key, number>;
}

/** Rises when a released name changes its meaning, which would silently corrupt saved networks. */
export const VOCABULARY_VERSION = 1;

/** Names the features `family.key`. Sets of the same family share the keys they have in common. */
export function defineFeatures<Key extends string>(
  family: string,
  help: Record<Key, string>,
): FeatureSet<Key> {
  const keys = Object.keys(help) as Key[];
  return {
    names: keys.map((key) => `${family}.${key}`),
    help: keys.map((key) => help[key]),
    at: Object.fromEntries(keys.map((key, index) => [key, index])) as Record<Key, number>,
  };
}

/** One decision put to the small policy. */
export interface Menu<Candidate> {
  /** Such as "Which direction?" */
  question: string;
  features: FeatureSet;
  /** At least one. */
  candidates: readonly Candidate[];
  /** Writes the candidate's features into a zeroed row. Keep them within about ±1. */
  describe(candidate: Candidate, row: Float32Array): void;
  /** Called only when somebody will look at the rollout. */
  label(candidate: Candidate): string;
}

export type Choose = <Candidate>(menu: Menu<Candidate>) => Candidate;
