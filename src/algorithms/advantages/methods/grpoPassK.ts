import { bestFirst } from '../../../core/lists';
import { maximum, range } from '../../../core/math';
import { ROUNDING } from '../../../core/rollout';
import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centred, peerVariance, presentRollouts, returnsBy, totalReward } from '../returns';

export const grpoPassK = defineEstimator({
  name: 'grpo-passk',
  title: 'GRPO pass@k',
  summary: "The group's best rollout earns its lead over the second best, and the others nothing.",
  source: 'arXiv 2503.19595',
  comparesRollouts: true,

  /** A = max(0, R − the best of the others) / (std(R) + 1e-6) */
  compute(turns) {
    const size = turns.shape[1];
    const returns = returnsBy(turns, totalReward);
    const peers = centred(turns, returns, presentRollouts(turns));
    const leaders = range(turns.shape[0]).map((group) => {
      const present = range(size)
        .map((index) => group * size + index)
        .filter((rollout) => peers.present[rollout]);
      return {
        topTwo: bestFirst(present, (rollout) => returns.values[rollout]).slice(0, 2),
        largest: maximum(present.map((rollout) => returns.sizes[rollout])),
      };
    });
    const baseline = returns.values.map((own, rollout) => {
      const { topTwo, largest } = leaders[Math.floor(rollout / size)];
      const rival = topTwo.find((other) => other !== rollout);
      const slack = ROUNDING * Math.max(largest, returns.sizes[rollout]);
      return rival !== undefined && own - returns.values[rival] > slack ? returns.values[rival] : own;
    });
    const scale = peerVariance(turns, peers, 1).sqrt().add(1e-6);
    const lead = returns.values.map((own, rollout) => own - baseline[rollout]);
    return { advantage: turns.upload(lead).div(scale), terms: { return: returns.values, baseline, scale } };
  },

  explain(scene) {
    const explanation = explainComparison(scene, {
      ...WHOLE_ROLLOUT,
      tex: String.raw`A_i = \dfrac{\max(0,\ R_i - \max_{k \ne i} R_k)}{\operatorname{std}(R) + \varepsilon}`,
      baseline: 'For the best rollout, the second best return. For any other, its own, so that it gets 0.',
      scale: "The spread of the group's returns: sample std + 1e-6.",
    });
    // The baseline is not the mean of the returns, so they are listed with the scale.
    const [returns, { working, ...baseline }, scale] = explanation.terms;
    return { ...explanation, terms: [returns, baseline, { ...scale, working }] };
  },
});
