import { mapValues } from '../../core/lists';
import { sum } from '../../core/math';
import { Fault } from './faults';
import type { Limits } from './limits';
import type { Message } from './reply';

export type Spending = {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /** The most that requests which were aborted or lost can have cost. It counts against the budget. */
  unconfirmedTokens: number;
  /** Replies whose counts come from their length, as the server reported none. */
  estimatedReplies: number;
  /** Replies that ended at the token limit. */
  cutReplies: number;
};

export const NOTHING_SPENT: Spending = {
  requests: 0,
  inputTokens: 0,
  outputTokens: 0,
  unconfirmedTokens: 0,
  estimatedReplies: 0,
  cutReplies: 0,
};

export function tokensSpent({ inputTokens, outputTokens, unconfirmedTokens }: Spending): number {
  return inputTokens + outputTokens + unconfirmedTokens;
}

const TEMPLATE_TOKENS_PER_MESSAGE = 64;

/** The most a request can cost, without knowing the tokeniser: no token is shorter than a byte. */
export function worstCase(dialogue: Message[], replyTokens: number): number {
  const encoder = new TextEncoder();
  return (
    replyTokens +
    sum(dialogue.map(({ content }) => encoder.encode(content).length + TEMPLATE_TOKENS_PER_MESSAGE))
  );
}

/** A hard limit: each request reserves its worst case before it is sent. */
export class Budget {
  spending: Spending;
  private reserved = 0;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly limits: Pick<Limits, 'maxRequests' | 'maxTokens'>,
    spent = NOTHING_SPENT,
  ) {
    this.spending = spent;
  }

  /** Waits while requests in flight hold the room it needs. `check` may throw to give up. */
  async reserve(tokens: number, check: () => void): Promise<void> {
    const { maxRequests, maxTokens } = this.limits;
    for (;;) {
      check();
      const left = maxTokens - tokensSpent(this.spending);
      if (this.spending.requests >= maxRequests)
        throw new Fault('budget', `The request budget of ${maxRequests} is spent. Raise it, then resume.`);
      if (tokens > left)
        throw new Fault(
          'budget',
          `The next request could pass the token budget of ${maxTokens}. Raise it, then resume.`,
        );
      if (tokens <= left - this.reserved) break;
      await new Promise<void>((wake) => this.waiting.push(wake));
    }
    this.reserved += tokens;
    this.add({ requests: 1 });
  }

  /** Swaps a reservation for what the request really cost. */
  settle(reserved: number, cost: Partial<Spending>): void {
    this.reserved -= reserved;
    this.add(cost);
    for (const wake of this.waiting.splice(0)) wake();
  }

  private add(cost: Partial<Spending>): void {
    this.spending = mapValues(this.spending, (spent, name) => spent + (cost[name] ?? 0));
  }
}
