import { InputError } from '../../core/errors';
import { integerSetting } from '../../core/settings';
import type { Column, TurnTable } from './table';

export const forks = integerSetting({
  title: 'Forks K',
  help: 'How many times to play on from a turn to estimate its value. Each counts as a rollout spent.',
  min: 1,
  max: 1024,
  initial: 4,
});

export function measuredColumn({ measured, mask }: TurnTable, name: string, estimator: string): Column {
  if (measured[name] || !mask.includes(1)) return measured[name] ?? mask;
  throw new InputError(
    `${estimator} plays on from each turn, so it needs the policy and the environment. It can score only rollouts that were played for it in the lab.`,
  );
}
