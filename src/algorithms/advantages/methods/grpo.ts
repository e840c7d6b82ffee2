import { choiceSetting, titlesOf } from '../../../core/settings';
import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centredTotals, peerVariance, scaled } from '../returns';

/** How each trainer scales GRPO: the standard deviation's lost degrees of freedom, and what it adds. */
export const NORMALISATIONS = {
  verl: { title: 'verl: sample std + 1e-6', lostDegrees: 1, epsilon: 1e-6 },
  trl: { title: 'TRL: sample std + 1e-4', lostDegrees: 1, epsilon: 1e-4 },
  art: { title: 'ART: population std + 1e-6', lostDegrees: 0, epsilon: 1e-6 },
};

export const grpo = defineEstimator({
  name: 'grpo',
  title: 'GRPO',
  summary: "The rollout's total reward, less the group's mean, over the group's spread.",
  source: 'arXiv 2402.03300',
  options: {
    normalisation: choiceSetting({
      title: 'GRPO scaling',
      help: "Which trainer's formula to use when dividing by the group's spread.",
      choices: titlesOf(NORMALISATIONS),
      initial: 'verl',
    }),
  },
  comparesRollouts: true,

  /** A = (R − mean(R)) / (std(R) + ε) */
  compute(turns, { normalisation }) {
    const { lostDegrees, epsilon } = NORMALISATIONS[normalisation];
    const peers = centredTotals(turns);
    return scaled(turns, peers, peerVariance(turns, peers, lostDegrees).sqrt().add(epsilon));
  },

  explain: (scene, { normalisation }) =>
    explainComparison(scene, {
      ...WHOLE_ROLLOUT,
      tex: String.raw`A_i = \dfrac{R_i - \operatorname{mean}(R)}{\operatorname{std}(R) + \varepsilon}`,
      scale: `The spread of those returns, as in ${NORMALISATIONS[normalisation].title}.`,
    }),
});
