/** How credit goes with length. Both are common in healthy runs, so they are notes unless length runs away. */
import { whole } from '../../../core/format';
import { bestFirst } from '../../../core/lists';
import { mean, ratio, sum } from '../../../core/math';
import { totalsOf, type GroupFacts } from '../facts';
import { figure, where, type Finding } from '../finding';
import { byStep } from '../stretch';
import { allOf, type Check } from './check';

const MIN_PEERS = 12;
const MIN_CORRELATION = 0.3;

function standardised(values: number[]): number[] {
  const centre = mean(values);
  const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
  return spread < 1e-6 ? [] : values.map((value) => (value - centre) / spread);
}

/** The mean length in the first and the last fifth of the steps. */
function lengthTrend(groups: GroupFacts[]): number[] {
  const steps = byStep(groups);
  const fifth = Math.floor(steps.length / 5);
  return fifth === 0
    ? []
    : [steps.slice(0, fifth), steps.slice(-fifth)].map((own) => totalsOf(own.flat()).length);
}

/** The correlation of length with advantage among peers, each group standardised by itself. */
export const lengthBias: Check = {
  kind: 'length-bias',
  open: ({ replies }) => ({
    judge(groups) {
      const products: { product: number; place: Finding['rollouts'][number] }[] = [];
      let freedom = 0;
      for (const { rollouts, index } of groups) {
        // Empty replies have a finding of their own.
        const peers = [...rollouts.keys()].filter(
          (at) => rollouts[at].isPeer && !replies.get(rollouts[at])?.isEmpty,
        );
        const lengths = standardised(peers.map((at) => rollouts[at].length));
        const advantages = standardised(peers.map((at) => rollouts[at].advantage));
        if (lengths.length === 0 || advantages.length === 0) continue;
        peers.forEach((place, at) =>
          products.push({ product: lengths[at] * advantages[at], place: [index, place] }),
        );
        freedom += peers.length - 1;
      }
      const correlation = mean(products.map(({ product }) => product));
      // Under no relation, the correlation's standard error is about 1 / √freedom.
      if (
        products.length < MIN_PEERS ||
        Math.abs(correlation) < Math.max(MIN_CORRELATION, 2 / Math.sqrt(freedom))
      )
        return undefined;
      const favoured = correlation > 0 ? 'longer' : 'shorter';
      const [early, late] = lengthTrend(groups);
      const runsAway =
        Math.abs(correlation) > 0.6 && (correlation > 0 ? late > 1.5 * early : 3 * late < early);
      return {
        severity: runsAway ? 'warning' : 'note',
        title: `Length bias: ${favoured} rollouts get more credit`,
        detail:
          `Within groups, length and advantage correlate at ${figure(correlation)} over ${whole(products.length)} rollouts. ` +
          (early === undefined
            ? ''
            : `Mean length goes from ${figure(early)} tokens in the first fifth of the steps to ${figure(late)} in the last. `) +
          `That is fine if ${favoured} really is better here. If not, the policy can gain reward by length alone.`,
        action: runsAway
          ? `Read the ${favoured} winners, to see whether they deserve their reward.`
          : undefined,
        rollouts: bestFirst(
          products.filter(({ product }) => product * correlation > 0),
          ({ product }) => Math.abs(product),
        ).map(({ place }) => place),
      };
    },
  }),
};

const MIN_LEAN = 0.1;

export const negativeMean: Check = {
  kind: 'negative-mean',
  open: () => ({
    judge(groups) {
      const all = allOf(groups);
      const lean = ratio(sum(all.map(({ push }) => push)), sum(all.map(({ effort }) => effort)));
      if (lean > -MIN_LEAN) return undefined;
      const leaning = groups.filter(({ rollouts }) => sum(rollouts.map(({ push }) => push)) < 0);
      return {
        severity: 'note',
        title: `Negative mean advantage: ${figure(totalsOf(groups).meanAdvantage)} per token`,
        detail:
          `${Math.round(50 * (1 - lean))}% of the update's weight pushes actions down, as it does when failures run longer than successes. ` +
          'Off-policy, that can destabilise training. Adaptive reweighting or a per-rollout mean in the loss evens it out.',
        rollouts: where(leaning, ({ push }) => push < 0),
      };
    },
  }),
};
