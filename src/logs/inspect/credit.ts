/** Runs the training estimators over recorded groups, which can be many, and of any shape. */
import { assignCredit, creditOf } from '../../algorithms/advantages/credit';
import { ESTIMATORS, type CreditOptions } from '../../algorithms/advantages/options';
import { shapeOf, tabulate } from '../../algorithms/advantages/table';
import { InputError } from '../../core/errors';
import { bucketed } from '../../core/lists';
import { type Episode, type Group, type GroupCredit } from '../../core/rollout';
import { refuseUnmetNeeds, withStateKeys } from './needs';

/** Tables are padded to their longest rollout, so many small ones cost less than one that holds all. */
const CHUNK_CELLS = 20_000;
const MAX_CELLS = 4_000_000;

/** Whitening and reweighting make a group's credit depend on the other groups of its step. */
export function needsWholeStep(
  { whiten, reweight, estimator }: CreditOptions,
  estimators = ESTIMATORS,
): boolean {
  return whiten || reweight || estimators[estimator].needs.includes('batch');
}

/** Estimators compare the episodes at one index, so a rollout that skips a position gets an empty one there. */
function aligned(group: Group): Group {
  if (group.rollouts.every(({ episodes }) => episodes.length === 1 && episodes[0].position === 0))
    return group;
  const slotOf = ({ kind, position }: Episode): number => 2 * position - (kind === 'update' ? 1 : 0);
  const layouts = group.rollouts.map(({ episodes }) => episodes.map(slotOf));
  const slots = [...new Set(layouts.flat())].sort((a, b) => a - b);
  const inOrder = layouts.every((layout) =>
    layout.every((slot, index) => index === 0 || slot > layout[index - 1]),
  );
  if (!inOrder || layouts.every((layout) => layout.length === slots.length)) return group;
  const empty: Episode = { kind: 'solve', position: 0, turns: [], stop: 'failure' };
  const rollouts = group.rollouts.map((rollout, index) => ({
    ...rollout,
    episodes: slots.map((slot) => rollout.episodes[layouts[index].indexOf(slot)] ?? empty),
  }));
  return { ...group, rollouts };
}

/** Cuts `indices` into runs whose padded tables hold at most `budget` cells, or one group. */
function* chunksOf(groups: Group[], indices: Iterable<number>, budget: number): Generator<number[]> {
  let chunk: number[] = [];
  let extent = [0, 0, 0];
  const cells = (): number => extent.reduce((product, length) => product * length, chunk.length);
  for (const index of indices) {
    const own = shapeOf([groups[index]]).slice(1);
    chunk.push(index);
    extent = extent.map((length, axis) => Math.max(length, own[axis]));
    if (chunk.length > 1 && cells() > budget) {
      yield chunk.slice(0, -1);
      [chunk, extent] = [[index], own];
    }
    if (cells() > MAX_CELLS) {
      throw new InputError(
        chunk.length > 1
          ? 'A step has too many turns to whiten or reweight as one batch. Switch both off, and choose an estimator that works group by group.'
          : `Group ${groups[index].id} is too large to score, with ${own[0]} rollouts of up to ${own[1] * own[2]} turns. Check the group field.`,
      );
    }
  }
  if (chunk.length > 0) yield chunk;
}

/** Without `withTerms` the working is left out, which over a whole log is most of the cost. */
export async function creditGroups(
  recorded: Group[],
  options: CreditOptions,
  estimators = ESTIMATORS,
  withTerms = true,
): Promise<GroupCredit[]> {
  for (const group of recorded) refuseUnmetNeeds(group, estimators[options.estimator]);
  const needsStates = estimators[options.estimator].needs.includes('states');
  const groups = recorded.map((group) => aligned(needsStates ? withStateKeys(group) : group));
  const chunks = needsWholeStep(options, estimators)
    ? bucketed(groups.keys(), (index) => groups[index].step).flatMap((indices) => [
        ...chunksOf(groups, indices, Infinity),
      ])
    : chunksOf(groups, groups.keys(), CHUNK_CELLS);
  const credits: GroupCredit[] = new Array(groups.length);
  for (const chunk of chunks) {
    const table = tabulate(chunk.map((index) => groups[index]));
    const whole = await assignCredit(table, options, estimators);
    const credit = withTerms ? whole : { ...whole, terms: {} };
    chunk.forEach((index, place) => (credits[index] = creditOf(groups[index], place, credit)));
  }
  return credits;
}
