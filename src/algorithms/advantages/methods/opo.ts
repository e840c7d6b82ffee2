import { range, ratio, sum } from '../../../core/math';
import { defineEstimator } from '../estimator';
import { baselineTerm, CENTRED, isOwn, returnTerm, WHOLE_ROLLOUT } from '../explanation';
import { centredTotals, returnsBy, totalReward } from '../returns';

export const opo = defineEstimator({
  name: 'opo',
  title: 'OPO',
  summary: "The rollout's total reward, less the group's mean weighted by length.",
  source: 'arXiv 2505.23585',
  comparesRollouts: true,

  /** A = R − Σ l·R / Σ l, with l a rollout's tokens. It starts from the centred returns, whose rounding is gone. */
  compute(turns) {
    const size = turns.shape[1];
    const { advantage: plain, terms } = centredTotals(turns);
    const lengths = returnsBy({ ...turns, reward: turns.tokens }, totalReward).values;
    const weighted = plain.map((own, rollout) => own * lengths[rollout]);
    const shifts = range(turns.shape[0]).map((group) => {
      const [first, end] = [group * size, (group + 1) * size];
      return ratio(sum(weighted.subarray(first, end)), sum(lengths.subarray(first, end)));
    });
    const advantage = plain.map((own, rollout) => own - shifts[Math.floor(rollout / size)]);
    return {
      advantage,
      terms: { return: terms.return, baseline: terms.return.map((own, rollout) => own - advantage[rollout]) },
    };
  },

  explain: ({ own, peers }) => ({
    tex: String.raw`A_i = R_i - \dfrac{\sum_k l_k R_k}{\sum_k l_k}`,
    expression: CENTRED,
    terms: [
      returnTerm(WHOLE_ROLLOUT.returns, own),
      baselineTerm(
        `The mean of the group's returns, each weighted by its tokens: ${peers.map((turns) => sum(turns.filter(isOwn).map(({ played }) => played.tokens))).join(', ')}.`,
        peers.flat(),
      ),
    ],
  }),
});
