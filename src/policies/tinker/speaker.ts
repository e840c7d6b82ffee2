/** A pretrained model's side of one rollout, kept as the very tokens that it read and sampled. */
import { ServiceError } from '../../core/errors';
import { range } from '../../core/math';
import type { Rng } from '../../core/rng';
import { splitReasoning, type Message, type Reply } from '../llm/reply';
import type { ModelLimits, Sampled, Tinker } from './api';

/** One episode. Text is never tokenised twice: a reply's text may have other tokens than those that were sampled. */
export interface Sequence {
  tokens: number[];
  /** The places of the tokens that the model sampled. Only these are trained on. */
  sampled: number[];
}

export interface Sampling extends ModelLimits {
  tinker: Tinker;
  /** Without the adapter. */
  base: boolean;
  temperature: number;
  replyTokens: number;
  scoreCutReplies: boolean;
  contextTokens: number;
}

const NO_ROOM: Sampled = { tokens: [], logprobs: [], cut: true, text: '', texts: [] };

export class Speaker {
  readonly sequences: Sequence[] = [];
  /** One for each turn, and one more if the rollout ended at a reply that was not scored. */
  readonly replies: Sampled[] = [];
  private isFull = false;

  constructor(
    private readonly sampling: Sampling,
    private readonly rng: Rng,
  ) {}

  readonly speak = async (dialogue: Message[]): Promise<Reply> => {
    const {
      tinker,
      base,
      temperature,
      replyTokens,
      scoreCutReplies,
      contextTokens,
      stopTokens,
      opensReasoning,
    } = this.sampling;
    const prompt = await this.promptOf(dialogue);
    const room = this.isFull ? 0 : Math.min(replyTokens, contextTokens - prompt.length);
    const params = {
      max_tokens: room,
      temperature,
      seed: this.rng.integer(0, 2 ** 31 - 1),
      stop: stopTokens,
    };
    const reply = room > 0 ? await tinker('sample', { prompt, base, params }) : NO_ROOM;
    this.replies.push(reply);
    this.isFull = room <= 0;
    const tokens = reply.tokens.length;
    if (tokens > 0) {
      const sequence = this.sequences.at(-1)!;
      sequence.tokens = prompt.concat(reply.tokens);
      sequence.sampled = sequence.sampled.concat(range(tokens).map((index) => prompt.length + index));
    }

    if (!reply.cut || scoreCutReplies) {
      const { text, thoughts } = splitReasoning(
        opensReasoning && reply.cut ? `<think>${reply.text}` : reply.text,
      );
      return { text, reasoning: thoughts.join('\n').trim() || undefined, tokens };
    }
    throw new ServiceError(
      room < replyTokens
        ? `The dialogue would overflow the context of ${contextTokens} tokens. Use shorter tasks or a longer context, or choose to score cut replies.`
        : `A reply was cut at the limit of ${replyTokens} tokens. Raise the tokens per reply, or choose to score cut replies.`,
    );
  };

  /** A dialogue with no reply in it begins a sequence, and any other goes on with the last one. */
  private async promptOf(dialogue: Message[]): Promise<number[]> {
    const { tinker } = this.sampling;
    if (!dialogue.some(({ role }) => role === 'assistant')) {
      this.sequences.push({ tokens: [], sampled: [] });
      this.isFull = false;
      // Without a system message, the template adds the model's usual one.
      const messages = dialogue.filter(({ role, content }) => role !== 'system' || content !== '');
      return tinker('render', { messages });
    }
    const { tokens } = this.sequences.at(-1)!;
    const next = await tinker('render_after_reply', { message: dialogue.at(-1)! });
    const endedItself = !this.replies.at(-1)!.cut && tokens.at(-1) === next[0];
    return tokens.concat(endedItself ? next.slice(1) : next);
  }
}
