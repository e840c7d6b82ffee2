import { rolloutReward, turnReward, type Group, type GroupCredit } from '../core/rollout';
import { toCsv, type Cell } from './csv';
import { workingOf } from './working';

const HEADER =
  'step,group,rollout,rollout_reward,position,kind,stop,turn,mask,tokens,reward,return,baseline,scale,weight,advantage,logged_advantage,observation,action';

function rowsOf({ id, step, rollouts }: Group, credit: GroupCredit): Cell[][] {
  return rollouts.flatMap((rollout, r) => {
    const total = rolloutReward(rollout);
    let counted = 0;
    return rollout.episodes.flatMap(({ position, kind, stop, turns }) =>
      turns.map((turn) => {
        const working = workingOf(credit[r][counted++]);
        const numbers = [working.return, working.baseline, working.scale, working.weight, working.advantage];
        return [
          ...[step, id, r + 1, total, position, kind, stop, counted, turn.masked ? 0 : 1, turn.tokens],
          total === null ? null : turnReward(turn),
          // Advantages are float32, which holds seven digits.
          ...numbers.map((value) => Number(value.toPrecision(7))),
          ...[turn.loggedAdvantage, turn.observation, turn.action],
        ];
      }),
    );
  });
}

/** One row per turn, with its credit, in parts to be joined. */
export function writeTurnsCsv(groups: Group[], credits: GroupCredit[]): string[] {
  const parts = groups.map((group, index) => toCsv(rowsOf(group, credits[index])));
  return [HEADER, ...parts].filter(Boolean).map((part) => `${part}\r\n`);
}
