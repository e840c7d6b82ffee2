import { ratio, sum } from '../../../core/math';
import type { Run } from '../../../training/run';

/**
 * The chance per turn at which random cuts come as often as these runs' rule fired: its cuts, over the turns
 * on which it was asked. A rule is asked after every turn that does not end its episode.
 */
export function cutChance(runs: Pick<Run, 'history'>[]): number {
  const endings = runs.flatMap(({ history }) => history.flatMap(({ stops }) => Object.entries(stops)));
  const cuts = sum(endings.flatMap(([stop, byTurn]) => (stop === 'truncated' ? byTurn : [])));
  const passed = sum(endings.flatMap(([, byTurn]) => byTurn.map((count, turn) => count * turn)));
  return Number(ratio(cuts, cuts + passed).toPrecision(3));
}
