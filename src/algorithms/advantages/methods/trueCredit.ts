import { ROUNDING } from '../../../core/rollout';
import { defineEstimator } from '../estimator';
import { forks, measuredColumn } from '../forks';

export const trueCredit = defineEstimator({
  name: 'true-credit',
  title: 'True credit (oracle)',
  summary:
    'Q − V given the hidden state: exact on a probe, and from forks elsewhere. It is a ceiling, not a method.',
  source: "The advantage function's definition",
  options: { forks },
  needs: ['truth'],

  /** A = Q − V */
  compute(turns) {
    const [q, v] = ['q', 'v'].map((name) => measuredColumn(turns, name, 'True credit'));
    const advantage = q.map((kept, cell) =>
      Math.abs(kept - v[cell]) <= ROUNDING * Math.abs(kept) ? 0 : kept - v[cell],
    );
    return { advantage, terms: { q, v } };
  },

  explain: (_, { forks }) => ({
    tex: String.raw`A_t = Q(s_t, a_t) - V(s_t)`,
    expression: ['q', '−', 'v'],
    terms: [
      {
        name: 'q',
        symbol: 'Q',
        title: 'Kept',
        meaning: 'The expected reward to come if this action is kept.',
      },
      {
        name: 'v',
        symbol: 'V',
        title: 'Redrawn',
        meaning: `The same if it is drawn again. Both are exact on a probe that is never cut, and elsewhere the means of ${forks} forks.`,
      },
    ],
  }),
});
