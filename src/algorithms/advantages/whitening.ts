/** Whitening as verl does it inside an estimator: over the batch's tokens, with the sample variance. */
import { maximum, ratio, sum } from '../../core/math';
import { ROUNDING } from '../../core/rollout';
import type { Estimate, Turns } from './estimator';
import { standardised, type Explanation, type Scene } from './explanation';
import { spread, type Column } from './table';

/** (A − mean) / √(sample variance + 1e-8). It is centred in float64, as A may have a large common offset. */
export function whitenedOverTokens(turns: Turns, advantage: Column, terms: Estimate['terms']): Estimate {
  const { tokens, mask, upload } = turns;
  const values = spread(advantage, mask.length);
  const mean = ratio(sum(values.map((value, cell) => value * tokens[cell])), sum(tokens));
  const slack = ROUNDING * maximum(turns.size, Math.abs(mean));
  const deviation = upload(
    values.map((value, cell) => (Math.abs(value - mean) <= slack ? 0 : mask[cell] * (value - mean))),
  );
  const variance = deviation
    .square()
    .mul(upload(tokens))
    .sum()
    .div(Math.max(1, sum(tokens) - 1));
  const tokenSpread = variance.add(1e-8).sqrt();
  return {
    advantage: deviation.div(tokenSpread),
    terms: { ...terms, tokenMean: Float64Array.of(mean), tokenSpread },
  };
}

export function explainWhitening({ peers }: Scene, explanation: Explanation): Explanation {
  const sources = peers.flat();
  const mean = { name: 'tokenMean', symbol: 'm', title: 'Mean', sources };
  const spread = { name: 'tokenSpread', symbol: 'd', title: 'Spread', sources };
  return standardised(
    explanation,
    { ...mean, meaning: 'The mean of that over all the tokens of the batch, other groups included.' },
    { ...spread, meaning: 'Its spread over those tokens: √(sample variance + 1e-8).' },
  );
}
