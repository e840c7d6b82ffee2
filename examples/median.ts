import { defineEstimator } from '../src/algorithms/advantages/estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../src/algorithms/advantages/explanation';
import { presentRollouts, returnsBy, totalReward } from '../src/algorithms/advantages/returns';
import { range } from '../src/core/math';
import { numberSetting } from '../src/core/settings';
import { quantile } from '../src/core/statistics';

export const median = defineEstimator({
  name: 'median',
  title: 'Median baseline',
  summary: "The rollout's total reward, minus a quantile of the group's.",
  source: 'An example',
  options: {
    share: numberSetting({ title: 'Quantile', help: '0.5 is the median.', min: 0, max: 1, initial: 0.5 }),
  },
  needs: [],
  comparesRollouts: true,

  /** A = R − quantile(R) */
  compute(turns, { share }) {
    const size = turns.shape[1];
    const returns = returnsBy(turns, totalReward).values;
    const present = presentRollouts(turns);
    const baseline = returns.map((own, rollout) => {
      const peers = range(size)
        .map((index) => rollout - (rollout % size) + index)
        .filter((peer) => present[peer])
        .map((peer) => returns[peer]);
      return peers.length > 0 ? quantile(peers, share) : own;
    });
    const advantage = turns.upload(returns.map((own, rollout) => own - baseline[rollout]));
    return { advantage, terms: { return: returns, baseline } };
  },

  explain: (scene, { share }) =>
    explainComparison(scene, {
      ...WHOLE_ROLLOUT,
      tex: String.raw`A_i = R_i - \operatorname{quantile}(R)`,
      baseline: `The ${share} quantile of the group's returns.`,
    }),
});
