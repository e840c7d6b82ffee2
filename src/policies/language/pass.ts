/** The log-probabilities of recorded tokens, and their gradient. */
import * as tf from '@tensorflow/tfjs';
import { sum } from '../../core/math';
import type { Compaction, Pass } from '../contract';
import { summed } from '../tensors/sumParts';
import type { Contexts } from './contexts';
import { score, scoreGrad } from './kernels/softmax';
import { layOut, type Stretch } from './layout';
import type { Architecture, LanguageModel } from './model';
import { forward, unpack, type Combine, type Weights } from './transformer';

/** A context, with the numbers of its decisions and the tokens that they chose. */
type Whole = Stretch & Record<'decisions' | 'choices', Int32Array>;

/** A token is predicted from the position before it, so a context's last token needs no row. */
function wholesOf({ tokens, lengths, counts, written }: Contexts): Whole[] {
  let [token, decision] = [0, 0];
  return Array.from(lengths, (length, context) => {
    const own = written.subarray(decision, decision + counts[context]);
    const whole = {
      tokens: tokens.subarray(token, token + length - 1),
      choices: own.map((position) => tokens[token + position]),
      asked: own.map((position) => position - 1),
      decisions: own.map((_, index) => decision + index),
    };
    [token, decision] = [token + length, decision + own.length];
    return whole;
  });
}

type Backward = (slope: tf.Tensor, entropySlope?: tf.Tensor, combine?: Combine) => tf.Tensor;

function prepareWholes(
  wholes: Whole[],
  architecture: Architecture,
  length: number,
  layout = layOut(wholes, architecture, length),
): (weights: Weights) => Omit<Pass, 'backward'> & { backward: Backward } {
  const choices = new Int32Array(length).fill(-1);
  let decision = 0;
  for (const whole of wholes) {
    choices.set(whole.choices, decision);
    decision += whole.choices.length;
  }
  const chosen = tf.tensor1d(choices, 'int32');
  return (weights) => {
    const { logits, backward } = forward(weights, layout);
    const scored = score({ logits, chosen });
    const [logProb, entropy] = tf.unstack(scored);
    return {
      logProb,
      entropy,
      backward: (slope, entropySlope, combine: Combine = summed) =>
        backward(scoreGrad({ logits, chosen, scored, slope, entropySlope }), combine),
    };
  };
}

/** The forward pass, and a backward pass that hands `combine` a row for each context, and then rows of 0. */
export function prepareByContext(
  contexts: Contexts,
  model: LanguageModel,
): { partCount: number; backward(slope: tf.Tensor, combine: Combine): tf.Tensor } {
  const [wholes, { length }] = [wholesOf(contexts), contexts.written];
  const layout = layOut(wholes, model, length, true);
  const { backward } = prepareWholes(
    wholes,
    model,
    length,
    layout,
  )(unpack(tf.tensor1d(model.weights), model));
  return {
    partCount: layout.all.borders.size - 1,
    backward: (slope, combine) => backward(slope, undefined, combine),
  };
}

export function preparePass(
  contexts: Contexts,
  architecture: Architecture,
  { length = contexts.written.length, learnsFrom }: Compaction,
): (weights: tf.Tensor) => Pass {
  const wholes = wholesOf(contexts);
  const learns = ({ decisions }: Whole): boolean =>
    !learnsFrom || decisions.some((one) => learnsFrom[one] !== 0);
  if (wholes.every(learns) || length > contexts.written.length) {
    const pass = prepareWholes(wholes, architecture, length);
    return (weights) => pass(unpack(weights, architecture));
  }

  // A context whose slopes are all 0 needs no backward pass, so those go through the model apart.
  const kinds = [wholes.filter(learns), wholes.filter((whole) => !learns(whole))].filter(
    (some) => some.length > 0,
  );
  const sizes = kinds.map((some) => sum(some.map(({ decisions }) => decisions.length)));
  const passes = kinds.map((some, kind) => prepareWholes(some, architecture, sizes[kind]));
  const order = Int32Array.from(kinds.flat().flatMap(({ decisions }) => [...decisions]));
  const placeOf = new Int32Array(length);
  order.forEach((decision, place) => (placeOf[decision] = place));
  const learning = order.slice(0, sizes[0]);
  return (flat) => {
    const weights = unpack(flat, architecture);
    const results = passes.map((pass) => pass(weights));
    return {
      logProb: tf.concat(results.map(({ logProb }) => logProb)).gather(placeOf),
      entropy: tf.concat(results.map(({ entropy }) => entropy)).gather(placeOf),
      backward: (slope, entropySlope) =>
        kinds.length === 1
          ? tf.zerosLike(flat)
          : results[0].backward(slope.gather(learning), entropySlope?.gather(learning)),
    };
  };
}
