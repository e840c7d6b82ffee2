import { textSetting } from '../../../core/settings';
import { defineEstimator } from '../estimator';
import type { Expression } from '../explanation';
import { groupSets, presentRollouts, returnsBy, standardisedWithin, totalReward } from '../returns';
import type { Column } from '../table';
import { explainWhitening, whitenedOverTokens } from '../whitening';

const ENTRY = String.raw`[^=,]+=\s*-?\d*\.?\d+\s*`;
const PREFIX = 'part:';

function weightsOf(text: string): Map<string, number> {
  const entries = text.split(',').filter((entry) => entry.trim());
  return new Map(
    entries.map((entry) => entry.split('=')).map(([part, weight]) => [part.trim(), Number(weight)]),
  );
}

export const gdpo = defineEstimator({
  name: 'gdpo',
  title: 'GDPO',
  summary: 'GRPO on each part of the reward by itself, summed and whitened over the batch.',
  source: 'arXiv 2601.05242',
  options: {
    partWeights: textSetting(
      {
        kind: 'text',
        title: 'GDPO weights',
        help: 'Such as "outcome=1, format=0.5". A part that is not named has 1.',
        longest: 500,
        initial: '',
      },
      [new RegExp(`^(\\s*|${ENTRY}(,${ENTRY})*)$`), 'must be like "outcome=1, format=0.5"'],
    ),
  },
  needs: ['batch'],
  comparesRollouts: true,

  /** A = whiten(Σ_k w_k · (R_k − mean(R_k)) / (std(R_k) + 1e-6)) */
  compute(turns, { partWeights }) {
    const weights = weightsOf(partWeights);
    const sets = groupSets(turns, presentRollouts(turns));
    const total = new Float64Array(sets.length);
    const terms: Record<string, Column> = {};
    for (const [part, reward] of Object.entries(turns.parts)) {
      const { deviation, scale } = standardisedWithin(
        sets,
        returnsBy({ ...turns, reward, size: reward.map(Math.abs) }, totalReward),
      );
      terms[PREFIX + part] = deviation.map(
        (own, rollout) => ((weights.get(part) ?? 1) * own) / scale[rollout],
      );
      terms[PREFIX + part].forEach((own, rollout) => (total[rollout] += own));
    }
    return whitenedOverTokens(turns, total, { ...terms, sum: total });
  },

  explain(scene, { partWeights }) {
    const parts = Object.keys(scene.chosen.terms).filter((name) => name.startsWith(PREFIX));
    const terms = parts.map((name, index) => {
      const part = name.slice(PREFIX.length);
      return {
        name,
        symbol: `A${index + 1}`,
        title: part,
        meaning: `GRPO's advantage on this part alone, times its weight of ${weightsOf(partWeights).get(part) ?? 1}.`,
        sources: scene.peers.flat().filter(({ played }) => Object.hasOwn(played.reward, part)),
      };
    });
    const none = { name: 'sum', symbol: 'A', title: 'Sum', meaning: 'No turn has a reward.' };
    return explainWhitening(scene, {
      tex: String.raw`A_i = \operatorname{whiten}\Big(\textstyle\sum_k w_k \dfrac{R_{ik} - \operatorname{mean}(R_k)}{\operatorname{std}(R_k) + \varepsilon}\Big)`,
      expression:
        parts.length > 0 ? (parts as Expression[]).reduce((left, right) => [left, '+', right]) : none.name,
      terms: parts.length > 0 ? terms : [none],
    });
  },
});
