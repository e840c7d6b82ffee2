import { defineEstimator } from '../estimator';
import { explainComparison, WHOLE_ROLLOUT } from '../explanation';
import { centredTotals } from '../returns';

export const drGrpo = defineEstimator({
  name: 'dr-grpo',
  title: 'Dr. GRPO',
  summary: "The rollout's total reward, less the group's mean.",
  source: 'arXiv 2503.20783',
  comparesRollouts: true,

  /** A = R − mean(R) */
  compute: (turns) => centredTotals(turns),

  explain: (scene) =>
    explainComparison(scene, { ...WHOLE_ROLLOUT, tex: String.raw`A_i = R_i - \operatorname{mean}(R)` }),
});
