import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centredTotals, peerCount } from '../returns';

export const rloo = defineEstimator({
  name: 'rloo',
  title: 'RLOO',
  summary: "The rollout's total reward, less the mean of the other rollouts.",
  source: 'arXiv 2402.14740',
  comparesRollouts: true,

  /** A = R − mean of the others' R, which is (R − mean(R)) · n / (n − 1). */
  compute(turns) {
    const peers = centredTotals(turns);
    const count = peerCount(turns, peers);
    const advantage = turns.upload(peers.advantage).mul(count.div(count.sub(1).maximum(1)));
    const returns = peers.terms.return;
    return { advantage, terms: { return: returns, baseline: turns.upload(returns).sub(advantage) } };
  },

  explain: (scene) =>
    explainComparison(scene, {
      ...WHOLE_ROLLOUT,
      tex: String.raw`A_i = R_i - \tfrac{1}{n-1} \textstyle\sum_{k \ne i} R_k`,
      baseline: "The mean of the other rollouts' returns.",
      returnOf: (turns) => (turns === scene.own ? undefined : WHOLE_ROLLOUT.returnOf(turns)),
    }),
});
