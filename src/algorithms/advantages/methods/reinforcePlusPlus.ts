import { defineEstimator } from '../estimator';
import { toComeTerm } from '../explanation';
import { discountedReturns, gamma } from '../returns';
import { explainWhitening, whitenedOverTokens } from '../whitening';

export const reinforcePlusPlus = defineEstimator({
  name: 'reinforce++',
  title: 'REINFORCE++',
  summary: "Each turn's reward to come, whitened over the batch. It uses no groups.",
  source: 'arXiv 2501.03262',
  options: { gamma },
  needs: ['batch'],

  /** verl discounts by the token and adds a KL to the reward. Here the discount is by the turn, and the KL is the loss's. */
  compute(turns, { gamma }) {
    const { values } = discountedReturns(turns, gamma);
    return whitenedOverTokens(turns, values, { return: values });
  },

  explain: (scene, { gamma }) =>
    explainWhitening(scene, {
      tex: String.raw`A_t = \operatorname{whiten}\big(\textstyle\sum_{k \ge t} \gamma^{k-t} r_k\big)`,
      expression: 'return',
      terms: [toComeTerm(scene, gamma)],
    }),
});
