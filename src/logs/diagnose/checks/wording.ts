/** Replies that say nothing, or nothing new. */
import { whole } from '../../../core/format';
import { bucketed } from '../../../core/lists';
import { mean, minimum, sum } from '../../../core/math';
import type { GroupFacts, RolloutFacts } from '../facts';
import { figure, outOf, where } from '../finding';
import {
  commonest,
  comparedReward,
  counting,
  leadOf,
  peersOf,
  rewardsOf,
  severityOf,
  type Check,
} from './check';

/** A shorter reply, such as a number or a move, is often sampled twice. */
const SHORTEST_COPY = 60;
/** A reply that this many tasks get is a stock phrase, and says nothing of the sampler. */
const STOCK_FROM = 3;

export const identical: Check = {
  kind: 'identical',
  readsText: true,
  open({ replies }, all) {
    const copyOf = (one: RolloutFacts): number | undefined => replies.get(one)!.copy;
    const sets = new Map(
      all.map((group) => [
        group,
        bucketed(
          group.rollouts.filter((one) => copyOf(one) !== undefined),
          copyOf,
        ),
      ]),
    );
    const tasks = new Map<number | undefined, Set<string>>();
    for (const [{ task }, own] of sets)
      for (const [one] of own)
        tasks.set(copyOf(one), (tasks.get(copyOf(one)) ?? new Set<string>()).add(task));
    const isTelling = ([one]: RolloutFacts[]): boolean =>
      replies.get(one)!.size >= SHORTEST_COPY && tasks.get(copyOf(one))!.size < STOCK_FROM;
    // Chance does not copy every reply of a group equally often, however short they are.
    const isEven = (group: GroupFacts): boolean =>
      sets.get(group)!.length > 0 &&
      sets.get(group)!.every(({ length }, _, own) => length * own.length === group.rollouts.length);

    return {
      marks: (one) => copyOf(one) !== undefined,
      judge(given, earlier) {
        const groups = given.filter(({ rollouts }) => rollouts.length > 1);
        const isRegular = groups.length >= 4 && groups.filter(isEven).length >= 0.9 * groups.length;
        const copied = groups.flatMap((group) =>
          sets.get(group)!.filter((set) => isRegular || isTelling(set)),
        );
        const extra = sum(copied.map(({ length }) => length - 1));
        const share = extra / sum(groups.map(({ rollouts }) => rollouts.length - 1));
        if (extra < 2 || share < 0.1) return undefined;
        const copies = new Set(copied.flat());
        const hit = groups.filter(({ rollouts }) => rollouts.some((one) => copies.has(one)));
        const single = hit.filter((group) => sets.get(group)![0].length === group.rollouts.length).length;
        const extent =
          single === hit.length
            ? 'Each of these groups is one reply, word for word, so it has nothing to compare.'
            : `In these groups, ${outOf(extra, sum(hit.map(({ rollouts }) => rollouts.length)), 'rollout')} repeat a peer word for word, so the groups are smaller than they look.`;
        const hashes = copied.map(([one]) => copyOf(one));
        const usual = commonest(hashes);
        const isOneForAll =
          tasks.get(usual)!.size >= STOCK_FROM &&
          hashes.filter((hash) => hash === usual).length >= 0.8 * hashes.length;
        return {
          severity: severityOf(share),
          title: `Identical replies: ${outOf(hit.length, groups.length, 'group')}`,
          ...(isOneForAll
            ? {
                detail: `${extent} Different tasks get this same reply, which a shared seed would not cause.`,
                action:
                  'Read the one reply that every task gets, and check the weights and the server that wrote it.',
              }
            : {
                detail: `${extent} Samplers that share a seed do this, and so does a temperature near 0${earlier.length > 0 ? ', or a policy that has lost its variety since the earlier steps' : ''}.`,
                action:
                  'Check the sampling seed and temperature: each rollout of a group needs its own random stream.',
              }),
          rollouts: where(groups, (one) => copies.has(one)),
        };
      },
    };
  },
};

export const empty: Check = {
  kind: 'empty',
  readsText: true,
  open({ replies }, groups) {
    const isEmpty = (one: RolloutFacts): boolean => replies.get(one)!.isEmpty;
    const beaten = new Map<RolloutFacts, number>();
    for (const group of groups) {
      const peers = peersOf(group);
      const worst = minimum(rewardsOf(peers.filter((one) => !isEmpty(one))));
      for (const one of peers) if (isEmpty(one) && one.reward! > worst) beaten.set(one, worst);
    }
    const plain = counting(isEmpty, 'Empty replies', (split) => ({
      detail: `The agent wrote nothing.${comparedReward(split)}`,
      action: 'Find out why replies come back empty: an aborted request, a stop token or the chat template.',
    }));
    return {
      marks: isEmpty,
      judge(own, earlier) {
        const found = plain.judge(own, earlier);
        const all = own.flatMap(({ rollouts }) => rollouts);
        const [empties, winners] = [all.filter(isEmpty), all.filter((one) => beaten.has(one))];
        const pushed = winners.filter(({ advantage }) => advantage > 0);
        if (!found || pushed.length === 0 || 4 * winners.length < empties.length) return found;
        const share = empties.length / all.length;
        const isPushed = new Set(pushed);
        return {
          severity: share >= 0.05 && pushed.length > 1 ? 'problem' : share >= 0.005 ? 'warning' : 'note',
          title: `Empty replies are reinforced: ${outOf(empties.length, all.length, 'rollout')} ${empties.length === 1 ? 'is' : 'are'} empty`,
          detail: `In ${outOf(winners.length, empties.length, 'case')}, writing nothing earns more than a peer's attempt (${figure(mean(rewardsOf(winners)))} against ${figure(mean(winners.map((one) => beaten.get(one)!)))}, on average), and in ${whole(pushed.length)} it gets a positive advantage.`,
          action: 'Give an empty reply the lowest reward, or mask it.',
          rollouts: [
            ...where(own, (one) => isPushed.has(one)),
            ...where(own, (one) => isEmpty(one) && !isPushed.has(one)),
          ],
        };
      },
    };
  },
};

/** Moves from a short menu must come again, so in turns of this many tokens or fewer a repeat shows little. */
const MOVE_TOKENS = 3;

export const repeating: Check = {
  kind: 'repeating',
  isOutgrown: true,
  open: () =>
    counting(
      ({ repeats }) => repeats,
      'Repeating tails',
      (split) => {
        const { found } = split;
        const areMoves =
          found.every(({ recorded }) => recorded.tokensEstimated) &&
          sum(found.map(({ length }) => length)) <= MOVE_TOKENS * sum(found.map(({ turns }) => turns));
        const detail = `They end by repeating earlier actions or words exactly.${comparedReward(split)} This is only a proxy for a belief trap: it sees wording, not beliefs.`;
        const hasTurns = found.some(({ turns }) => turns > 1);
        const lead = leadOf(split);
        if (areMoves && lead > -3)
          return { severity: 'note', detail: `${detail} Actions this short may have to come again.` };
        if (hasTurns && lead > 2) return { severity: 'note', detail };
        return {
          detail,
          action: hasTurns
            ? 'See whether cutting repeats would pay: open the Cuts tab, or pass --cuts.'
            : 'Read where the replies start to loop, and check the sampling settings and the stop token.',
        };
      },
    ),
};
