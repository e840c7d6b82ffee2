import { range, rounded, sum } from '../../../core/math';
import type { Rng } from '../../../core/rng';
import type { WrittenToken } from '../../../core/rollout';

const LIKELIEST = 5;

/** Each draw writes over the last one's, as a new array would cost more than the draw. */
let probabilities = new Float64Array(0);

/** Fills `probabilities` with softmax(logits / temperature), and returns what the logarithm of one needs. */
function softmax(logits: Float32Array, temperature: number): { top: number; total: number } {
  if (probabilities.length !== logits.length) probabilities = new Float64Array(logits.length);
  const shares = probabilities;
  let top = -Infinity;
  for (let word = 0; word < logits.length; word++) if (logits[word] > top) top = logits[word];
  let total = 0;
  for (let word = 0; word < logits.length; word++)
    total += shares[word] = Math.exp((logits[word] - top) / temperature);
  for (let word = 0; word < logits.length; word++) shares[word] /= total;
  return { top, total };
}

/** From the whole vocabulary, with one number from `rng`. */
export function drawToken(
  logits: Float32Array,
  rng: Rng,
  temperature: number,
): { token: number; logProb: number } {
  const { top, total } = softmax(logits, temperature);
  const token = rng.weighted(probabilities);
  return { token, logProb: (logits[token] - top) / temperature - Math.log(total) };
}

/** The entropy of the choice, and its likeliest words. */
export function describeChoice(
  logits: Float32Array,
  temperature: number,
  words: string[],
): Pick<WrittenToken, 'entropy' | 'likeliest'> {
  softmax(logits, temperature);
  const ranked = range(words.length).sort((a, b) => probabilities[b] - probabilities[a]);
  return {
    entropy: rounded(-sum(probabilities.map((share) => (share > 0 ? share * Math.log(share) : 0)))),
    likeliest: ranked.slice(0, LIKELIEST).map((word) => [words[word], rounded(probabilities[word])]),
  };
}
