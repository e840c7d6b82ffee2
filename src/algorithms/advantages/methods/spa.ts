import { sum } from '../../../core/math';
import { turnReward } from '../../../core/rollout';
import { switchSetting } from '../../../core/settings';
import { defineEstimator } from '../estimator';
import { explainComparison, isFromHereOn, isOwn, type Place } from '../explanation';
import { centred, discountedReturns, gamma, peerVariance, presentRollouts, scaled } from '../returns';

export const spa = defineEstimator({
  name: 'spa',
  title: 'SPA',
  summary: "Each turn's discounted return, against its peers at the same step.",
  source: 'arXiv 2606.00593',
  options: {
    gamma,
    scaleByStd: switchSetting({
      title: 'SPA std scaling',
      help: 'Divide by the spread of the peers at that step.',
      initial: true,
    }),
    livePeersOnly: switchSetting({
      title: 'SPA live peers only',
      help: 'Compare a step only with the rollouts that have a turn at that step.',
      initial: false,
    }),
  },
  comparesRollouts: true,

  /**
   * R_t = Σ_{k≥t} γ^(k−t) r_k, and A_t = (R_t − μ_t) / √(v_t + 1e-6) over the group at step t.
   * A peer with no turn at that step counts with what it has still to come, which is 0 once it has finished.
   */
  compute(turns, { gamma, scaleByStd, livePeersOnly }) {
    const returns = discountedReturns(turns, gamma);
    const peers = centred(turns, returns, livePeersOnly ? turns.mask : presentRollouts(turns));
    return scaleByStd ? scaled(turns, peers, peerVariance(turns, peers, 0).add(1e-6).sqrt()) : peers;
  },

  explain(scene, { gamma, scaleByStd, livePeersOnly }) {
    const { chosen } = scene;
    const feeds = (source: Place): boolean => isFromHereOn(source, chosen);
    return explainComparison(scene, {
      tex: String.raw`A_{it} = \dfrac{R_{it} - \mu_t}{\sigma_t}, \quad R_{it} = \textstyle\sum_{k \ge t} \gamma^{k-t} r_{ik}`,
      returns: 'The discounted reward from this turn on.',
      remark: `with γ = ${gamma}`,
      baseline:
        "The mean of the group's returns at this same turn." +
        (livePeersOnly ? '' : ' One that has no such turn counts with what it has still to come.'),
      scale: scaleByStd ? 'The spread of those returns: √(variance + 1e-6).' : undefined,
      feeds,
      returnOf(turns) {
        const rest = turns.filter(feeds);
        const next = rest.find(isOwn);
        if (livePeersOnly && (next?.slot !== chosen.slot || next.index !== chosen.index)) return undefined;
        const before = rest.filter(({ turn }) => turn < (next?.turn ?? Infinity));
        return sum(before.map(({ played }) => turnReward(played))) + (next?.terms.return ?? 0);
      },
    });
  },
});
