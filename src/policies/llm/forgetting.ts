/** Ollama drops the oldest messages of a dialogue that does not fit, and only its token counts show it. */
import { sum } from '../../core/math';
import type { Message } from './reply';

/** No context is this short, so a lower count is not that of a full one. */
const FEWEST_TOKENS_KEPT = 256;

/** No word takes less than a token. */
function fewestTokens(messages: Message[]): number {
  return sum(messages.map(({ content }) => content.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0));
}

export class ForgettingWatch {
  /** The input tokens of each dialogue so far, by its last message. The next turn's dialogue holds that same object. */
  private readonly counts = new WeakMap<Message, number>();

  /** The evidence that the server read less than the whole dialogue, if there is any. */
  check(dialogue: Message[], inputTokens: number): string | undefined {
    const known = dialogue.findLastIndex((message) => this.counts.has(message));
    const fewest =
      (known < 0 ? 0 : this.counts.get(dialogue[known])!) + fewestTokens(dialogue.slice(known + 1));
    this.counts.set(dialogue[dialogue.length - 1], inputTokens);
    if (inputTokens >= fewest || inputTokens < FEWEST_TOKENS_KEPT) return undefined;
    return `(the server read ${inputTokens} tokens of at least ${fewest}, so it dropped some)`;
  }
}
