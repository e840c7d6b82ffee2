import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centredTotals } from '../returns';
import { explainWhitening, whitenedOverTokens } from '../whitening';

export const reinforceBaseline = defineEstimator({
  name: 'reinforce++-baseline',
  title: 'REINFORCE++ baseline',
  summary: "The rollout's total reward, less the group's mean, whitened over the batch.",
  source: 'arXiv 2501.03262',
  needs: ['batch'],
  comparesRollouts: true,

  /** A = whiten(R − mean(R)) */
  compute(turns) {
    const { advantage, terms } = centredTotals(turns);
    return whitenedOverTokens(turns, advantage, terms);
  },

  explain: (scene) =>
    explainWhitening(
      scene,
      explainComparison(scene, {
        ...WHOLE_ROLLOUT,
        tex: String.raw`A_i = \operatorname{whiten}\big(R_i - \operatorname{mean}(R)\big)`,
      }),
    ),
});
