import { maximum, range, rounded, sum } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { WrittenToken } from '../../core/rollout';

const LIKELIEST = 5;

export interface Draw {
  token: number;
  logProb: number;
  probabilities: Float64Array;
}

/** From the whole vocabulary, with one number from `rng`. */
export function drawToken(logits: Float32Array, rng: Rng, temperature = 1): Draw {
  const top = maximum(logits);
  const probabilities = new Float64Array(logits.length);
  let total = 0;
  for (let word = 0; word < logits.length; word++)
    total += probabilities[word] = Math.exp((logits[word] - top) / temperature);
  for (let word = 0; word < logits.length; word++) probabilities[word] /= total;
  const token = rng.weighted(probabilities);
  return { token, logProb: (logits[token] - top) / temperature - Math.log(total), probabilities };
}

export function describeDraw({ token, logProb, probabilities }: Draw, words: string[]): WrittenToken {
  const ranked = range(words.length).sort((a, b) => probabilities[b] - probabilities[a]);
  return {
    text: words[token],
    logProb: rounded(logProb),
    entropy: rounded(-sum(probabilities.map((share) => (share > 0 ? share * Math.log(share) : 0)))),
    likeliest: ranked.slice(0, LIKELIEST).map((word) => [words[word], rounded(probabilities[word])]),
  };
}
