import type { Menu } from '../core/features';
import type { Rng } from '../core/rng';
import type { Decision } from '../core/rollout';
import { RowScorer, type Network } from './network';
import { RowLog } from './rowLog';

/** Decisions as the learner takes them. Each owns `candidates[i]` consecutive rows of `rows`. */
export interface DecisionTable {
  rows: Float32Array;
  candidates: Int32Array;
  choice: Int32Array;
  logProb: Float32Array;
}

/** Samples from a softmax over the network's scores, and keeps what training needs of each decision. */
export class SmallPolicy {
  private readonly scorer: RowScorer;
  private readonly log: RowLog | undefined;
  private readonly candidates: number[] = [];
  private readonly choices: number[] = [];
  private readonly logProbs: number[] = [];
  private readonly odds: number[] = [];
  private row = new Float32Array(0);

  constructor(network: Network, recording: boolean) {
    this.scorer = new RowScorer(network);
    this.log = recording ? new RowLog(network.features.length) : undefined;
  }

  /** With `shown`, also appends a readable account of the decision to it. */
  choose<Candidate>(menu: Menu<Candidate>, rng: Rng, shown?: Decision[]): Candidate {
    const { odds } = this;
    const count = menu.candidates.length;
    const columns = this.scorer.columnsOf(menu.features);
    if (this.row.length < columns.length) this.row = new Float32Array(columns.length);

    let best = -Infinity;
    for (let index = 0; index < count; index++) {
      for (let feature = 0; feature < columns.length; feature++) this.row[feature] = 0;
      menu.describe(menu.candidates[index], this.row);
      this.log?.append(this.row, columns);
      odds[index] = this.scorer.score(this.row, columns);
      best = Math.max(best, odds[index]);
    }
    let total = 0;
    for (let index = 0; index < count; index++) total += odds[index] = Math.exp(odds[index] - best);

    const choice = rng.weighted(odds, count);
    if (this.log) {
      this.candidates.push(count);
      this.choices.push(choice);
      this.logProbs.push(Math.log(odds[choice] / total));
    }
    shown?.push({
      question: menu.question,
      labels: menu.candidates.map((candidate) => menu.label(candidate)),
      probabilities: odds.slice(0, count).map((odd) => Number((odd / total).toPrecision(4))),
      choice,
    });
    return menu.candidates[choice];
  }

  recorded(): DecisionTable {
    return {
      rows: this.log?.rows() ?? new Float32Array(0),
      candidates: Int32Array.from(this.candidates),
      choice: Int32Array.from(this.choices),
      logProb: Float32Array.from(this.logProbs),
    };
  }
}
