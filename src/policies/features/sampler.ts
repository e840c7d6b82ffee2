import type { Menu } from '../../envs/features';
import type { Rng } from '../../core/rng';
import type { Decision } from '../../core/rollout';
import type { Decisions } from '../contract';
import { RowScorer, type Network } from './network';
import { gatherRows } from './rowLog';

/** Decisions as the learner takes them. Each owns `candidates[i]` consecutive candidates. */
export interface DecisionTable extends Decisions {
  /** The length of a row. */
  width: number;
  rows: Float32Array;
  /** Each candidate's row, where equal rows are stored once. Without it, each has its own, in order. */
  rowOf?: Int32Array;
  candidates: Int32Array;
  choice: Int32Array;
}

/** The same decisions with a row for every candidate. */
export function withOwnRows({ rowOf, ...table }: DecisionTable): DecisionTable {
  return rowOf ? { ...table, rows: gatherRows(table.rows, rowOf, table.width) } : table;
}

/** A policy that records nothing forgets its rows after this many, so that memory stays bounded. */
const MOST_REMEMBERED = 2 ** 14;

/** Samples from a softmax over the network's scores, and keeps what training needs of each decision. */
export class Sampler {
  private scorer: RowScorer;
  private readonly rowOf: number[] = [];
  private readonly candidates: number[] = [];
  private readonly choices: number[] = [];
  private readonly logProbs: number[] = [];
  private readonly odds: number[] = [];
  private row = new Float32Array(0);

  constructor(
    network: Network,
    private readonly recording: boolean,
    private readonly temperature = 1,
  ) {
    this.scorer = new RowScorer(network);
  }

  /** With `shown`, also appends a readable account of the decision to it. */
  choose<Candidate>(menu: Menu<Candidate>, rng: Rng, shown?: Decision[]): Candidate {
    if (!this.recording && this.scorer.log.count > MOST_REMEMBERED)
      this.scorer = new RowScorer(this.scorer.network);
    const { odds, scorer } = this;
    const count = menu.candidates.length;
    const columns = scorer.columnsOf(menu.features);
    if (this.row.length < columns.length) this.row = new Float32Array(columns.length);
    const { row } = this;

    let best = -Infinity;
    for (let index = 0; index < count; index++) {
      for (let feature = 0; feature < columns.length; feature++) row[feature] = 0;
      menu.describe(menu.candidates[index], row);
      const number = scorer.find(row, columns);
      if (this.recording) this.rowOf.push(number);
      odds[index] = scorer.scores[number];
      best = Math.max(best, odds[index]);
    }
    let total = 0;
    for (let index = 0; index < count; index++)
      total += odds[index] = Math.exp((odds[index] - best) / this.temperature);

    const choice = rng.weighted(odds, count);
    if (this.recording) {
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
      width: this.scorer.network.features.length,
      rows: this.scorer.log.rows(),
      rowOf: new Int32Array(this.rowOf),
      candidates: new Int32Array(this.candidates),
      choice: new Int32Array(this.choices),
      logProb: new Float32Array(this.logProbs),
    };
  }
}
