/** The model as it writes: many contexts at once, each of which goes on from its keys and values so far. */
import * as tf from '@tensorflow/tfjs';
import { range } from '../../core/math';
import { paddedLength } from '../tensors/shapes';
import { layOut } from './layout';
import type { LanguageModel } from './model';
import { forward, unpack, type Weights } from './transformer';

export interface Question {
  /** Which part of the cache is its own. */
  slot: number;
  tokens: number[];
  /** How many of them the cache already holds. */
  cached: number;
  /** Also give the last hidden state, for the value head. */
  withHidden: boolean;
}

export interface Answer {
  /** For the token after the last. */
  logits: Float32Array;
  hidden?: Float32Array;
}

export class Decoder {
  private readonly held: { weights: Weights; caches: tf.Tensor[] };

  /** `longest` is the most tokens that a context will have. */
  constructor(
    private readonly model: LanguageModel,
    slots: number,
    private readonly longest: number,
  ) {
    this.held = tf.tidy(() => ({
      weights: unpack(tf.tensor1d(model.weights), model),
      caches: range(model.layers).map(() => tf.fill([paddedLength(slots * longest), 2 * model.width], 0)),
    }));
  }

  async answer(questions: Question[]): Promise<Answer[]> {
    const { model, held, longest } = this;
    const stretches = questions.map(({ slot, tokens, cached }) => {
      if (tokens.length > longest) throw new Error(`A context grew past ${longest} tokens.`);
      return {
        tokens,
        from: cached,
        to: tokens.length,
        asked: [tokens.length - 1],
        cachedAt: slot * longest,
      };
    });
    const outputs = tf.tidy(() => {
      const layout = layOut(stretches, model, paddedLength(questions.length));
      const { logits, hidden } = forward(held.weights, layout, held.caches);
      return questions.some(({ withHidden }) => withHidden) ? [logits, hidden] : [logits];
    });
    const [logits, hidden] = await Promise.all(outputs.map((output) => output.data<'float32'>())).finally(
      () => tf.dispose(outputs),
    );
    const [words, { width }] = [model.words.length, model];
    return questions.map((_, row) => ({
      logits: logits.subarray(row * words, (row + 1) * words),
      hidden: hidden?.subarray(row * width, (row + 1) * width),
    }));
  }

  dispose(): void {
    tf.dispose(this.held);
  }
}
