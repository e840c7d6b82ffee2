/** Groups that cannot give a baseline, or not the one that was meant. */
import { outOf, where } from '../finding';
import { commonest, peersOf, severityOf, type Check } from './check';

export const singletons: Check = {
  kind: 'singletons',
  open: () => ({
    judge(groups) {
      const lone = new Set(groups.filter((one) => one.rollouts.length === 1 || peersOf(one).length === 1));
      if (lone.size === 0) return undefined;
      return {
        severity: severityOf(lone.size / groups.length),
        title: `Groups of one: ${outOf(lone.size, groups.length, 'group')}`,
        detail:
          'A rollout with no scored peer has no baseline. It gets advantage 0 here and in TRL; verl uses its raw reward.',
        action: 'Sample several rollouts per task, or, if the run did, pick the field that names the group.',
        rollouts: where(groups, (_, group) => lone.has(group)),
      };
    },
  }),
};

export const uneven: Check = {
  kind: 'uneven',
  open: () => ({
    judge(groups) {
      const usual = commonest(groups.map(({ rollouts }) => rollouts.length));
      const odd = groups.filter(({ rollouts }) => rollouts.length !== usual);
      if (odd.length === 0) return undefined;
      const merged = usual > 1 && odd.every(({ rollouts }) => rollouts.length % usual === 0);
      return {
        severity: 'warning',
        title: `Uneven sizes: ${outOf(odd.length, groups.length, 'group')}`,
        detail:
          `The usual group has ${usual} rollout${usual === 1 ? '' : 's'}, and these do not. ` +
          (merged
            ? 'Their sizes are multiples of that, as when tasks that share a prompt are merged.'
            : 'A trainer that rebuilds groups by reshaping would mix their baselines.'),
        action: merged
          ? 'Log a group id, or pick the field that holds one.'
          : 'Check whether rollouts were dropped from these groups, or tasks were merged.',
        rollouts: where(groups, (_, group) => group.rollouts.length !== usual),
      };
    },
  }),
};
