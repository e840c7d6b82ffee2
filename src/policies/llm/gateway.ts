/** What all requests of a run share: the budget, the backoff, and the reason to halt. */
import { Budget, worstCase, type Spending } from './budget';
import type { Client, Completion } from './client';
import { contextOverflow, Fault, FAULT_KINDS, isInterruption, mayBeBilled } from './faults';
import type { Limits } from './limits';
import type { Message, Reply } from './reply';

const FIRST_BACKOFF = 500;
const LONGEST_BACKOFF = 8000;

export interface GatewayOptions {
  limits: Limits;
  /** Aborts what is in flight. */
  signal: AbortSignal;
  /** What the run had spent before it was resumed. */
  spent?: Spending;
  onSpending?(): void;
  onRetry?(fault: string, seconds: number): void;
  onWarning?(warning: string): void;
  onWaiting?(since: number | undefined): void;
}

export interface Asked {
  client: Client;
  role: 'policy' | 'judge';
  temperature?: number;
}

/** Ends early, without an error, when the signal aborts. */
export function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal.addEventListener('abort', wake);
  });
}

/** Runs `request` under the time-out and the user's Stop, and turns either into a Fault. */
export async function withTimeout<Result>(
  seconds: number,
  stop: AbortSignal,
  request: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const timeout = AbortSignal.timeout(1000 * seconds);
  try {
    return await request(AbortSignal.any([stop, timeout]));
  } catch (error) {
    if (stop.aborted) throw stopped();
    if (!timeout.aborted) throw error;
    throw new Fault(
      'timeout',
      `No reply came within ${seconds} s. Raise the time-out, or send fewer requests at once.`,
    );
  }
}

function stopped(): Fault {
  return new Fault('stopped', 'Stopped before it finished. Resume to go on.');
}

export class Gateway {
  private readonly budget: Budget;
  private readonly halting = new AbortController();
  /** A wait that one request was asked for holds for all of them. */
  private notBefore = 0;
  private readonly warned = new Set<string>();
  /** When each unanswered request went out, oldest first. */
  private readonly sentAt: number[] = [];

  constructor(private readonly options: GatewayOptions) {
    this.budget = new Budget(options.limits, options.spent);
    if (options.signal.aborted) this.halting.abort(stopped());
    options.signal.addEventListener('abort', () => this.halting.abort(stopped()));
  }

  get spending(): Spending {
    return this.budget.spending;
  }

  /** Once set, nothing more is sent. Requests in flight are paid for, so only Stop aborts them. */
  get halt(): Fault | undefined {
    return this.halting.signal.reason;
  }

  async ask(asked: Asked, dialogue: Message[]): Promise<Reply> {
    const { client, role } = asked;
    const { replyTokens, retries, scoreCutReplies } = this.options.limits;
    for (let failures = 0; ;) {
      await this.waitUntilAllowed();
      const { lengthField } = client;
      try {
        const reply = await this.send(asked, dialogue);
        for (const warning of reply.warnings) this.warn(role === 'judge' ? `The judge: ${warning}` : warning);
        if (reply.fault) throw reply.fault;
        if (!reply.cut) return reply;
        // Never parsed: a chat template can open the reasoning itself, so any of this may be reasoning.
        if (!scoreCutReplies || role === 'judge') throw cutReply(reply, client, replyTokens);
        return { ...reply, text: '', reasoning: [reply.reasoning, reply.text].join('\n').trim() };
      } catch (error) {
        if (!(error instanceof Fault) || error === this.halt) throw error;
        if (error.kind === 'length-field' && lengthField === 'max_tokens') {
          client.lengthField = 'max_completion_tokens';
          continue;
        }
        const fault = role === 'judge' && !isInterruption(error) ? judgeFault(error) : error;
        const { retried, halts } = FAULT_KINDS[fault.kind];
        if (!retried || this.halt || failures >= retries) {
          if (halts) this.halting.abort(fault);
          throw fault;
        }
        const wait = fault.wait ?? Math.min(LONGEST_BACKOFF, FIRST_BACKOFF * 2 ** failures);
        failures++;
        this.notBefore = Math.max(this.notBefore, Date.now() + wait);
        this.options.onRetry?.(fault.message, wait / 1000);
      }
    }
  }

  private warn(warning: string): void {
    if (!this.warned.has(warning)) this.options.onWarning?.(warning);
    this.warned.add(warning);
  }

  private async waitUntilAllowed(): Promise<void> {
    while (!this.halt && Date.now() < this.notBefore)
      await sleep(this.notBefore - Date.now(), this.halting.signal);
  }

  private async send({ client, temperature }: Asked, dialogue: Message[]): Promise<Completion> {
    const { limits, signal, onSpending, onWaiting } = this.options;
    const reserved = worstCase(dialogue, limits.replyTokens);
    await this.budget.reserve(reserved, () => this.halting.signal.throwIfAborted());
    onSpending?.();
    const sentAt = Date.now();
    if (this.sentAt.push(sentAt) === 1) onWaiting?.(sentAt);
    let cost: Partial<Spending> = {};
    try {
      const reply = await withTimeout(limits.timeout, signal, (either) =>
        client.complete(dialogue, { replyTokens: limits.replyTokens, temperature }, either),
      );
      cost = {
        inputTokens: reply.inputTokens,
        outputTokens: reply.tokens,
        estimatedReplies: Number(reply.estimated),
        cutReplies: Number(reply.cut),
      };
      return reply;
    } catch (error) {
      if (error instanceof Fault && mayBeBilled(error)) cost = { unconfirmedTokens: reserved };
      throw error;
    } finally {
      this.sentAt.splice(this.sentAt.indexOf(sentAt), 1);
      onWaiting?.(this.sentAt[0]);
      this.budget.settle(reserved, cost);
      onSpending?.();
    }
  }
}

function judgeFault({ kind, message, wait }: Fault): Fault {
  return new Fault(kind, `The judge: ${message}`, wait);
}

function cutReply({ tokens, estimated, reasoning, text }: Completion, client: Client, limit: number): Fault {
  // A server also says "length" when the context fills up, which a higher limit would not mend.
  if (!estimated && tokens < 0.9 * limit)
    return contextOverflow(
      client.connection.provider,
      `(a reply was cut after ${tokens} of its ${limit} tokens)`,
    );
  const spentOn = reasoning && !text ? ', all of them spent on reasoning' : '';
  return new Fault(
    'cut-reply',
    `A reply was cut at the limit of ${limit} tokens${spentOn}. Raise the tokens per reply and resume, or choose to score cut replies.`,
  );
}
