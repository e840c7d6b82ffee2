import { sum } from '../../../core/math';
import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centred, episodeTotals, presentRollouts, returnsBy, type ReturnsOf } from '../returns';

/** R = Σ r / S for every episode, so each is also credited with the tasks before it. */
const meanPerTask: ReturnsOf = (rewards, row) => {
  const notes = episodeTotals(row.isUpdate, row);
  const tasks = episodeTotals(row.mask, row).filter((played, episode) => played > notes[episode]);
  return [sum(rewards) / Math.max(1, tasks.length)];
};

export const wholeSequence = defineEstimator({
  name: 'whole-sequence',
  title: 'Whole sequence',
  summary: 'Every episode earns the mean reward of the whole sequence.',
  source: 'A control for CoD',
  comparesRollouts: true,

  compute: (turns) => centred(turns, returnsBy(turns, meanPerTask), presentRollouts(turns)),

  explain: (scene) =>
    explainComparison(scene, {
      ...WHOLE_ROLLOUT,
      tex: String.raw`A_i = R_i - \operatorname{mean}(R), \quad R_i = \tfrac{1}{S} \textstyle\sum_l r_l`,
      returns: "The rollout's total reward, over its number of tasks.",
    }),
});
