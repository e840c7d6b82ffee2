/** What the lab asks of a Tinker server. python/src/credit_lab/tinker_bridge.py answers, through the official SDK. */
import { InputError } from '../../core/errors';
import type { Message } from '../llm/reply';

/** A sequence to train on. The other lists have one number for each token but the first. */
export interface Datum {
  tokens: number[];
  logprobs: number[];
  advantages: number[];
}

export interface Sampled {
  tokens: number[];
  logprobs: number[];
  /** It reached `max_tokens`. */
  cut: boolean;
  /** Without special tokens. */
  text: string;
  /** What each token adds to the text. */
  texts: string[];
}

export interface ModelLimits {
  contextTokens: number | null;
  stopTokens: number[];
  /** The chat template writes the opening tag, so a reply begins as reasoning. */
  opensReasoning: boolean;
}

/** By sequence, for each token but the first. */
type LogProbs = { logprobs: number[][] };
type Sequences = { sequences: Pick<Datum, 'tokens'>[] };

export interface Methods {
  /** Makes a new adapter, with the weights and the optimiser's state of `state` if that is given. */
  open(params: { rank: number; seed: number; state?: string }): ModelLimits;
  /** The tokens of a dialogue's start, up to where the model replies. */
  render(params: { messages: Message[] }): number[];
  /** The tokens that end a reply, say one more message, and begin the next reply. */
  render_after_reply(params: { message: Message }): number[];
  /** Hands the adapter's present weights to the sampler. */
  publish(params: object): void;
  sample(params: {
    prompt: number[];
    base: boolean;
    params: { max_tokens: number; temperature: number; seed: number; stop: number[] };
  }): Sampled;
  base_logprobs(params: Sequences): LogProbs;
  /** `reports` names all that the server answered with. */
  forward(params: Sequences): LogProbs & { reports: string[] };
  forward_backward(params: {
    sequences: Datum[];
    loss: 'ppo' | 'importance_sampling';
    config?: Record<string, number>;
  }): LogProbs;
  optim_step(params: { adam: Record<string, number> }): Record<string, number>;
  /** Saves the weights and the optimiser's state on the server, and gives their name. */
  save(params: { name: string }): string;
  models(params: object): { name: string; contextTokens: number | null }[];
  /** Writes the adapter into a folder, in PEFT's format. */
  export(params: { folder: string }): void;
}

export type Method = keyof Methods;

/** It rejects with an InputError that says what is wrong with the server. */
export type Tinker = <Name extends Method>(
  method: Name,
  params: Parameters<Methods[Name]>[0],
) => Promise<ReturnType<Methods[Name]>>;

/** Calls over anything that carries lines of JSON: the bridge's pipes, or the page's WebSocket. */
export class Calls {
  private readonly waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  private count = 0;
  private failure?: InputError;

  constructor(private readonly send: (line: string) => void) {}

  readonly call: Tinker = (method, params) =>
    new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.set(++this.count, { resolve, reject });
      this.send(JSON.stringify({ id: this.count, method, params }));
    });

  get isWaiting(): boolean {
    return this.waiting.size > 0;
  }

  receive(line: string): void {
    const { id, result, error } = JSON.parse(line);
    const call = this.waiting.get(id);
    this.waiting.delete(id);
    if (error === undefined) call?.resolve(result as never);
    else call?.reject(new InputError(error));
  }

  /** Fails every call, now and later. */
  fail(message: string): void {
    this.failure ??= new InputError(message);
    for (const { reject } of this.waiting.values()) reject(this.failure);
    this.waiting.clear();
  }
}
