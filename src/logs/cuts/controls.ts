/** Cuts that do not look at the rollout: by chance, or at a turn limit. Their figures follow from the log's lengths alone. */
import { range, sum } from '../../core/math';

export interface Savings {
  cut: number;
  winsLost: number;
  turnsSaved: number;
  tokensSaved: number;
}

/** Sums over a log's tasks, by the number of the agent's turn from 0. */
export class Lengths {
  /** How many tasks have that turn, and its tokens. */
  private readonly turns: number[] = [];
  private readonly tokens: number[] = [];
  /** How many tasks end on it, and how many wins. */
  private readonly ends: number[] = [];
  private readonly wins: number[] = [];

  /** One task, with the tokens of each of the agent's turns. */
  add(tokens: number[], isWin: boolean): void {
    while (this.longest < tokens.length)
      for (const column of [this.turns, this.tokens, this.ends, this.wins]) column.push(0);
    tokens.forEach((count, turn) => {
      this.turns[turn]++;
      this.tokens[turn] += count;
    });
    this.ends[tokens.length - 1]++;
    if (isWin) this.wins[tokens.length - 1]++;
  }

  get longest(): number {
    return this.turns.length;
  }

  /** `cutBefore` is the chance that a task is cut before it gets to a turn. */
  savings(cutBefore: (turn: number) => number): Savings {
    const chances = range(this.longest).map(cutBefore);
    const removed = (column: number[]): number => sum(column.map((count, turn) => count * chances[turn]));
    return {
      cut: removed(this.ends),
      winsLost: removed(this.wins),
      turnsSaved: removed(this.turns),
      tokensSaved: removed(this.tokens),
    };
  }
}

export function limitSavings(lengths: Lengths, turnLimit: number): Savings {
  return lengths.savings((turn) => (turn >= turnLimit ? 1 : 0));
}

/** The exact mean for the lab's random rule, which cuts after each turn with one probability. */
export function randomSavings(lengths: Lengths, probability: number): Savings {
  return lengths.savings((turn) => 1 - (1 - probability) ** turn);
}

/** The probability at which random cuts save this many turns, by bisection. */
export function matchingProbability(lengths: Lengths, turnsSaved: number): number {
  if (turnsSaved === 0) return 0;
  let [low, high] = [0, 1];
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    if (randomSavings(lengths, middle).turnsSaved < turnsSaved) low = middle;
    else high = middle;
  }
  return high;
}
