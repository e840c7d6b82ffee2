import { numberSetting } from '../../../core/settings';
import { defineEstimator } from '../estimator';
import { baselineTerm, CENTRED, toComeTerm } from '../explanation';
import { gamma, rewardToCome } from '../returns';
import { cellOf, type Column, type TurnTable } from '../table';

/**
 * δ_t = r_t + γ V_{t+1} − V_t, for one rollout and over the agent's turns only.
 * After the last turn V is 0, or the critic's value at a cut.
 */
function tdErrors(turns: TurnTable, start: number, end: number, discount: number): Column {
  const { reward, mask, value, bootstrap } = turns;
  const errors = new Float64Array(end - start);
  let nextValue = 0;
  for (let cell = end - 1; cell >= start; cell--) {
    errors[cell - start] = reward[cell] + discount * (mask[cell] * nextValue + bootstrap[cell]) - value[cell];
    if (mask[cell]) nextValue = value[cell];
  }
  return errors;
}

export const gae = defineEstimator({
  name: 'gae',
  title: 'GAE',
  summary: "Each turn's λ-return, minus a learned critic's value.",
  source: 'arXiv 1506.02438',
  options: {
    gamma,
    lambda: numberSetting({
      title: 'GAE λ',
      help: 'At 0, later rewards are replaced by the critic’s estimate. At 1, the real rewards are used.',
      max: 1,
      initial: 1,
    }),
  },
  needs: ['critic'],

  /** A_t = Σ_j (γλ)^j δ_{t+j}. The return is A + V, the critic's target. */
  compute(turns, { gamma, lambda }) {
    const { shape, mask, value } = turns;
    const length = cellOf(shape, 0, 1, 0);
    const advantage = new Float64Array(mask.length);
    for (let start = 0; start < mask.length; start += length) {
      const errors = tdErrors(turns, start, start + length, gamma);
      advantage.set(rewardToCome(errors, mask.subarray(start, start + length), gamma * lambda), start);
    }
    return { advantage, terms: { return: advantage.map((own, cell) => own + value[cell]), baseline: value } };
  },

  explain: (scene, { gamma }) => ({
    tex: String.raw`A_t = \textstyle\sum_j (\gamma\lambda)^j \delta_{t+j}, \quad \delta_t = r_t + \gamma V_{t+1} - V_t`,
    expression: CENTRED,
    terms: [
      toComeTerm(
        scene,
        gamma,
        "The λ-return: the rewards from this turn on, blended with the critic's values.",
      ),
      baselineTerm(
        scene.chosen.played.value === undefined
          ? 'These rollouts have no critic, so its value counts as 0.'
          : "The critic's value before this turn's action.",
        [scene.chosen],
      ),
    ],
  }),
});
