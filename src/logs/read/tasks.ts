/** Whether the field or the prompt that made the groups really names one task. */
import { bucketed } from '../../core/lists';
import type { Notes, Piece } from './format';
import { ALL_TASKS, BATCHES } from './names';
import { toNumber } from './values';

const LOOKED_AT = 300;
const MOST_CHOICES = 3;
const ID =
  /(^|[._])(\w?id|uid|uuid|idx|index|key|name|task|problem|question|env|game|gamefile|file|level|seed)$/i;
const SIBLING = /(sample|rollout|traj|completion|response|gen|attempt|trial|repeat)\w*_(idx|index)$/i;

/** In a log with no step, a field such as `epoch` is one if a task has several rollouts under each value. Else it counts them. */
export function withSteps(pieces: Piece[], { columns, remark }: Notes): Piece[] {
  const field = BATCHES.find((name) => typeof pieces[0].rollout.fields?.[name] === 'number');
  if (field === undefined || columns.oneAttempt || pieces.some(({ step }) => step !== undefined))
    return pieces;
  const valueOf = ({ rollout }: Piece): number | undefined => toNumber(rollout.fields?.[field]);
  const firsts = pieces.filter(({ part }) => !part?.index);
  const groups = bucketed(firsts, (piece) => `${valueOf(piece)} ${piece.group ?? piece.opening}`);
  if (new Set(firsts.map(valueOf)).size < 2 || groups.length > firsts.length / 2) return pieces;
  remark(`"${field}" was taken for the training step.`, [{ oneAttempt: true }]);
  return pieces.map((piece) => ({ ...piece, step: valueOf(piece) }));
}

/** Whether an id names a family of tasks: under it lie several prompts, each with siblings. `groups` hold a piece a rollout. */
export function areFamilies(groups: Piece[][], field: string, { remark }: Notes): boolean {
  const sample = groups.filter(({ length }) => length > 1).slice(0, LOOKED_AT);
  const mixed = sample
    .filter((own) => own.some(({ opening }) => opening !== own[0].opening))
    .map((own) => bucketed(own, ({ opening }) => opening))
    .filter(({ length }) => length > 1);
  if (mixed.length === 0 || mixed.length < sample.length / 4) return false;
  const prompts = mixed.flat();
  const isSplit = prompts.filter(({ length }) => length > 1).length >= 0.8 * prompts.length;
  if (isSplit)
    remark(
      `Prompts differ within a "${field}", and each has several rollouts, so each prompt was made a group.`,
      [{ group: field }],
    );
  else if (ALL_TASKS.includes(field))
    remark(`Prompts differ within a "${field}". Its rollouts were still taken for one group.`, [
      { group: 'none' },
    ]);
  return isSplit;
}

/** Fields that would split the groups that the prompts make, or merge them. One that only counts siblings does neither. */
export function rivalIds(groups: Piece[][]): string[] {
  const rollouts = groups.slice(0, LOOKED_AT).flatMap((own, group) => own.map((piece) => ({ piece, group })));
  const count = (keyOf: (one: (typeof rollouts)[number]) => string): number =>
    new Set(rollouts.map(keyOf)).size;
  const [made, steps] = [Math.min(groups.length, LOOKED_AT), count(({ piece }) => `${piece.step}`)];
  const names = Object.keys(groups[0][0].rollout.fields ?? {}).filter(
    (name) => ID.test(name) && !SIBLING.test(name),
  );
  const isRival = (name: string): boolean => {
    const valueOf = ({ step, rollout }: Piece): string => `${step} ${rollout.fields?.[name]}`;
    const [own, both] = [
      count(({ piece }) => valueOf(piece)),
      count(({ piece, group }) => `${group} ${valueOf(piece)}`),
    ];
    const [splits, merges] = [
      own === both && own > made,
      both === made && made > rollouts.length / 2 && own > steps,
    ];
    return own <= rollouts.length / 2 && (splits || merges);
  };
  return names
    .slice(0, 4 * MOST_CHOICES)
    .filter(isRival)
    .slice(0, MOST_CHOICES);
}
