/** What verl and verl-agent computed in float64, against the current backend. Each function returns the largest gap by method. */
import * as tf from '@tensorflow/tfjs';
import { lossShares } from '../../src/algorithms/losses/aggregation';
import { LOSSES, lossOptions } from '../../src/algorithms/losses/registry';
import { segmentsOf } from '../../src/algorithms/losses/segments';
import estimatorCases from '../vectors/estimators.json';
import lossCases from '../vectors/losses.json';
import { score } from './credit';

const GIGPO = { estimator: 'gigpo', gamma: 0.95 };
const SETTINGS = {
  gigpo: GIGPO,
  'gigpo, no std': { ...GIGPO, gigpoStd: false },
  'gigpo, episode baseline by turns': { ...GIGPO, episodeBaseline: 'turns' },
};

const largestGap = (actual, expected) =>
  actual.length === expected.length
    ? Math.max(...expected.map((value, at) => Math.abs(value - actual[at])))
    : Infinity;

export async function estimatorGaps() {
  const gaps = {};
  for (const { groups, advantages } of estimatorCases) {
    const rollouts = groups.map((group) =>
      group.map((turns) => ({ episodes: [{ kind: 'solve', position: 0, stop: 'success', turns }] })),
    );
    for (const [name, expected] of Object.entries(advantages)) {
      const credit = await score(rollouts, SETTINGS[name] ?? { estimator: name });
      const actual = credit.groups.flat(2).map(({ advantage }) => advantage);
      gaps[name] = Math.max(gaps[name] ?? 0, largestGap(actual, expected.flat(2)));
    }
  }
  return gaps;
}

export async function lossGaps() {
  const gaps = {};
  for (const { rollouts, lossGradient } of lossCases) {
    const owners = rollouts.flatMap(({ logRatio }, index) => logRatio.map(() => index));
    for (const [objective, expected] of Object.entries(lossGradient)) {
      const options = lossOptions.parse({ objective, clipLow: 0.2, clipHigh: 0.28, dualClip: 3 });
      const slope = tf.tidy(() => {
        const decisions = {
          logRatio: tf.tensor1d(rollouts.flatMap(({ logRatio }) => logRatio)),
          advantage: tf.tensor1d(owners.map((index) => rollouts[index].advantage)),
          rollouts: () => segmentsOf(owners),
        };
        return LOSSES[objective].objective(decisions, options).slope;
      });
      const shares = lossShares(owners, 1, LOSSES[objective].aggregation ?? 'token-mean');
      const actual = (await slope.data()).map((value, at) => -value * shares[at]);
      slope.dispose();
      gaps[objective] = Math.max(gaps[objective] ?? 0, largestGap(actual, expected.flat()));
    }
  }
  return gaps;
}
