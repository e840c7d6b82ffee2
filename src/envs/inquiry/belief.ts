/** The small policy's own, fallible belief about things that each have finitely many values. */
import { maximum, mean, range, sum } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { Potentials } from '../potentials';
import type { Situation } from '../agent';

/** The likelihood of a reply under a hypothesis that contradicts it. Above 0, so that Ψ stays finite. */
export const LIKELIHOOD_FLOOR = 0.02;

/** The reply, as a small whole number, that each hypothesis predicts for one question. */
export type Predictions = ArrayLike<number>;

export interface Misreading {
  slip: number;
  rng: Rng;
}

/** The reply as the agent takes it in: after a slip, one of the others. */
export function asRead<Value>(said: Value, replies: readonly Value[], { slip, rng }: Misreading): Value {
  return rng.chance(slip) ? rng.pick(replies.filter((reply) => reply !== said)) : said;
}

function entropy(probabilities: readonly number[]): number {
  let nats = 0;
  for (const probability of probabilities) if (probability > 0) nats -= probability * Math.log(probability);
  return nats;
}

interface Evidence {
  unknown: number;
  predictions: Predictions;
  said: number;
  before: number[];
}

export class Belief {
  /** For each unknown, the probability of each of its hypotheses. */
  readonly about: number[][];
  /** The replies as they were really given. Only `potentials` looks at them. */
  private readonly evidence: Evidence[] = [];
  private readonly replies: number[];
  private changedLast = false;

  constructor(
    unknowns: number,
    hypotheses: number,
    replies: number,
    private readonly reading: Misreading,
  ) {
    this.replies = range(replies);
    this.about = range(unknowns).map(() => new Array<number>(hypotheses).fill(1 / hypotheses));
  }

  /** b′(h) ∝ b(h) · (1 if h predicts the reply as read, else the floor) */
  update(unknown: number, predictions: Predictions, said: number): void {
    const heard = asRead(said, this.replies, this.reading);
    const before = this.about[unknown];
    const weights = before.map((prior, at) => (predictions[at] === heard ? prior : prior * LIKELIHOOD_FLOOR));
    const total = sum(weights);
    this.about[unknown] = weights.map((weight) => weight / total);
    this.evidence.push({ unknown, predictions, said, before });
    this.changedLast = true;
  }

  /** A turn whose reply bore on no hypothesis. */
  pass(): void {
    this.changedLast = false;
  }

  /** The entropy of the reply that the agent expects, from 0 (foregone) to 1 (all replies alike). */
  divides(unknown: number, predictions: Predictions): number {
    const probabilities = this.about[unknown];
    const shares = new Array<number>(this.replies.length).fill(0);
    for (let at = 0; at < probabilities.length; at++) shares[predictions[at]] += probabilities[at];
    return entropy(shares) / Math.log(shares.length);
  }

  confidence(): number {
    return mean(this.about.map((probabilities) => maximum(probabilities)));
  }

  situation(): Situation {
    const doubt = mean(this.about.map(entropy)) / Math.log(this.about[0].length);
    return { confidence: this.confidence(), nearness: 1 - doubt };
  }

  /** Ψ = −Σ log b(truth), over the unknowns that have a truth. An ideal observer has Σ log |H|. */
  potentials(truths: readonly (number | undefined)[]): Potentials {
    const potentials = { agent: 0, bayes: 0, updateError: 0 };
    truths.forEach((truth, unknown) => {
      if (truth === undefined) return;
      const probabilities = this.about[unknown];
      const evidence = this.evidence.filter((piece) => piece.unknown === unknown);
      const fitsAll = (at: number): boolean =>
        evidence.every(({ predictions, said }) => predictions[at] === said);
      potentials.agent -= Math.log(probabilities[truth]);
      potentials.bayes += Math.log(range(probabilities.length).filter(fitsAll).length || 1);

      const latest = this.evidence.at(-1);
      if (!this.changedLast || latest?.unknown !== unknown) return;
      const { before, predictions, said } = latest;
      const exact = before[truth] / sum(before.filter((_, at) => predictions[at] === said));
      potentials.updateError = Math.log(exact / probabilities[truth]);
    });
    return potentials;
  }
}
