/** Rollouts that lack a reward, or have one that the agent did not earn. */
import { maximum } from '../../../core/math';
import type { RolloutFacts } from '../facts';
import { figure } from '../finding';
import { commonest, counting, peersOf, rewardsOf, type Check } from './check';

export const unscored: Check = {
  kind: 'unscored',
  open: () =>
    counting(
      ({ reward }) => reward === null,
      'Unscored',
      ({ found, rest }) => ({
        detail: `They get no credit and stay out of every baseline. The commonest reason: ${commonest(found.map((one) => one.recorded.unscored))}.`,
        action:
          rest.length === 0
            ? 'Pick the field that holds the reward, if the log has one.'
            : 'Check that your trainer does not count unscored rollouts as 0, which wins whenever rewards are negative.',
      }),
    ),
};

export const scoredErrors: Check = {
  kind: 'scored-errors',
  open(_, groups) {
    const punished = new Set<RolloutFacts>();
    for (const group of groups) {
      const best = maximum(rewardsOf(peersOf(group)));
      for (const one of group.rollouts)
        if (one.reward === null && best > one.recorded.loggedReward!) punished.add(one);
    }
    return counting(
      (one) => punished.has(one),
      'Errors that may have been punished',
      ({ found, rest }) => ({
        severity: 99 * found.length >= rest.length ? 'warning' : 'note',
        detail:
          `They failed outside the agent (most often, ${commonest(found.map(({ recorded }) => recorded.unscored))}), and the log gives them a reward of ${figure(commonest(found.map(({ recorded }) => recorded.loggedReward!)))}, below a peer's. They are unscored here. ` +
          'If the trainer kept that reward, it pushed down whatever they did and lifted their peers.',
        action: 'Mask rollouts that end in an error, or play them again.',
      }),
    );
  },
};

export const silent: Check = {
  kind: 'silent',
  open: () =>
    counting(
      ({ isPeer, reward }) => !isPeer && reward !== null,
      'Scored with no agent turn',
      ({ found }) => ({
        detail:
          'They have a reward but nothing to train on, so they stay out of the baselines here. Some trainers let them shift their peers’ advantages.',
        // Masking what a limit cut off is an option that trainers offer, and the limit has its own finding.
        ...(found.every(({ truncated }) => truncated)
          ? { severity: 'note' }
          : { action: 'Find out why these rollouts have a reward and no turn to train on.' }),
      }),
    ),
};
