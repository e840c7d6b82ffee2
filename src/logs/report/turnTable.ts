/** One row per turn, with its credit: what the CSV and parquet exports hold. */
import {
  rolloutName,
  rolloutReward,
  turnReward,
  type Group,
  type GroupCredit,
  type Rollout,
} from '../../core/rollout';
import type { Cell } from './csv';
import { workingOf } from './working';

export const TURN_COLUMNS = {
  step: 'DOUBLE',
  group: 'STRING',
  rollout: 'INT32',
  rollout_reward: 'DOUBLE',
  position: 'INT32',
  kind: 'STRING',
  stop: 'STRING',
  turn: 'INT32',
  mask: 'INT32',
  tokens: 'DOUBLE',
  reward: 'DOUBLE',
  return: 'DOUBLE',
  baseline: 'DOUBLE',
  scale: 'DOUBLE',
  weight: 'DOUBLE',
  advantage: 'DOUBLE',
  logged_advantage: 'DOUBLE',
  observation: 'STRING',
  action: 'STRING',
  task: 'STRING',
  name: 'STRING',
  tools: 'STRING',
  reasoning: 'STRING',
} as const;

/** `more` gives a rollout's further cells, or undefined to leave it out. */
export function turnRows(
  { id, step, task, rollouts }: Group,
  credit: GroupCredit,
  more: (rollout: Rollout, place: number) => Cell[] | undefined,
): Cell[][] {
  return rollouts.flatMap((rollout, r) => {
    const [total, further] = [rolloutReward(rollout), more(rollout, r)];
    let counted = 0;
    return (further ? rollout.episodes : []).flatMap(({ position, kind, stop, turns }) =>
      turns.map((turn) => {
        const working = workingOf(credit[r][counted++]);
        const numbers = [working.return, working.baseline, working.scale, working.weight, working.advantage];
        return [
          ...[step, id, r + 1, total, position, kind, stop, counted, turn.masked ? 0 : 1, turn.tokens],
          total === null ? null : turnReward(turn),
          // Advantages are float32, which holds seven digits.
          ...numbers.map((value) => Number(value.toPrecision(7))),
          ...[turn.loggedAdvantage, turn.observation, turn.action],
          ...[task, rolloutName(rollout, r), turn.calls?.map(({ name }) => name).join(' '), turn.reasoning],
          ...further!,
        ];
      }),
    );
  });
}
