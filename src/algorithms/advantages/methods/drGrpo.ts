import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centred, presentRollouts, returnsBy, totalReward } from '../returns';

export const drGrpo = defineEstimator({
  name: 'dr-grpo',
  title: 'Dr. GRPO',
  summary: "The rollout's total reward, less the group's mean.",
  source: 'arXiv 2503.20783',
  options: {},
  needs: [],
  comparesRollouts: true,

  /** A = R − mean(R) */
  compute: (turns) => centred(turns, returnsBy(turns, totalReward), presentRollouts(turns)),

  explain: (scene) =>
    explainComparison(scene, { ...WHOLE_ROLLOUT, tex: String.raw`A_i = R_i - \operatorname{mean}(R)` }),
});
