import { ROUNDING } from '../../../core/rollout';
import { defineEstimator } from '../estimator';
import { forks, measuredColumn } from '../forks';
import { cellOf } from '../table';

export const vine = defineEstimator({
  name: 'vine',
  title: 'VinePPO',
  summary: "A turn's reward plus the change in value, with each value measured by fresh continuations.",
  source: 'arXiv 2410.01679',
  options: { forks },
  needs: ['forks'],

  /** A = r + V(next) − V(now), and V is 0 after the last turn. */
  compute(turns) {
    const { shape, mask, reward } = turns;
    const now = measuredColumn(turns, 'forked', 'VinePPO');
    const length = cellOf(shape, 0, 1, 0);
    const next = new Float64Array(mask.length);
    for (let cell = mask.length - 2; cell >= 0; cell--)
      if ((cell + 1) % length !== 0) next[cell] = mask[cell + 1] ? now[cell + 1] : next[cell + 1];
    const advantage = now.map((value, cell) => {
      const change = reward[cell] + next[cell] - value;
      return Math.abs(change) <= ROUNDING * (Math.abs(value) + Math.abs(next[cell])) ? 0 : change;
    });
    return { advantage, terms: { reward, next, now } };
  },

  explain: ({ chosen, own }, { forks }) => ({
    tex: String.raw`A_t = r_t + \hat V(s_{t+1}) - \hat V(s_t)`,
    expression: [['reward', '+', 'next'], '−', 'now'],
    terms: [
      { name: 'reward', symbol: 'r', title: 'Reward', meaning: "This turn's own reward.", sources: [chosen] },
      {
        name: 'next',
        symbol: 'V′',
        title: 'After',
        meaning:
          chosen === own.at(-1)
            ? 'The rollout is over, so nothing is to come.'
            : `The mean return of ${forks} fresh continuations from after this turn.`,
      },
      {
        name: 'now',
        symbol: 'V',
        title: 'Before',
        meaning: `The mean return of ${forks} fresh continuations from before this turn.`,
      },
    ],
  }),
});
