/**
 * A decoder writes whole turns. It holds no state of any rollout: a request brings its context, and a cache of
 * prefixes spares what has been read before. So a group reads its shared prompt once, and forks their shared past.
 */
import type { Rng } from '../../../core/rng';
import type { Architecture, LanguageModel } from '../model';
import { END } from '../tokenizer';

export interface Request {
  tokens: number[];
  /** It writes until the end token, or this many. */
  most: number;
  /** Each written token takes one number from it. */
  rng: Rng;
  withLogits?: boolean;
  withHidden?: boolean;
}

export interface Reply {
  tokens: number[];
  logProbs: number[];
  /** Those that each token was drawn from. */
  logits?: Float32Array[];
  /** The last hidden state at the end of the request's context, for the value head. */
  hidden?: Float32Array;
}

export interface Decoder {
  /** The most requests of one call. */
  together: number;
  /** A reply does not depend on the other requests, or on what the cache holds. */
  write(model: LanguageModel, requests: Request[], temperature: number): Promise<Reply[]>;
}

/** Room for twice the longest contexts of one call, so that the cache is seldom emptied. */
export function cacheRows({ context }: Architecture, together: number): number {
  return Math.max(2 ** 15, 2 * together * context);
}

/** Models with the same key need the same buffers and the same shader. */
export function shapeKey({ words, layers, width, window, context }: Architecture): string {
  return [words.length, words.indexOf(END), layers, width, window, context].join();
}
