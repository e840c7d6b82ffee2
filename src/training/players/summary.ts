import { summarise, tallyGroup, type Summary } from '../../rollouts/tally';
import type { Run } from '../run';
import { isScored } from './llmRun';

/** The means over all the scored rollouts of a run, if there are any. */
export function summariseRun({ samples }: Run): Summary | undefined {
  const groups = samples
    .map(({ group }) => ({ ...group, rollouts: group.rollouts.filter(isScored) }))
    .filter((group) => group.rollouts.length > 0);
  return groups.length > 0 ? summarise(groups.map(tallyGroup)) : undefined;
}
