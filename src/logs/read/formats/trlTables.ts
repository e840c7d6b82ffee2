/** Two ways in which TRL's table is not one whole training batch. */
import { bestFirst, bucketed, runsOf } from '../../../core/lists';
import { sum } from '../../../core/math';
import type { Notes, Piece } from '../format';

export const UNIQUE_PROMPTS =
  "This table has one row of each group, as TRL's log_unique_prompts=True leaves it. Turn that off, or open the parquet files in the run's completions folder, which keep every row.";

const groupsOf = (batch: Piece[]): Piece[][] => runsOf(batch, ({ opening }) => opening);

/** No prompt comes twice in a step, yet the advantages show that there were peers. */
export function hasUniquePrompts(
  batches: Piece[][],
  advantageOf: (piece: Piece) => number | undefined,
): boolean {
  const areUnique = batches.every(
    (batch) => new Set(batch.map(({ opening }) => opening)).size === batch.length,
  );
  return areUnique && batches.flat().filter(advantageOf).length > 1;
}

/** By batch, how many of its last groups are evaluation: those of another size than training's, or those that end only some batches, always alike. */
function evaluated(batches: Piece[][][], size: number): number[] {
  const lastOf = (groups: Piece[][]): number => groups[groups.length - 1][0].opening;
  const [alike] = bestFirst(bucketed(batches, lastOf), ({ length }) => length);
  const prompts = (groups: Piece[][]): number[] => groups.map(([{ opening }]) => opening);
  const elsewhere = new Set(batches.filter((groups) => !alike.includes(groups)).flatMap(prompts));
  const ending = prompts(alike[0]).reverse();
  const differs = ending.findIndex(
    (prompt, back) =>
      elsewhere.has(prompt) || alike.some((groups) => groups.at(-1 - back)?.[0].opening !== prompt),
  );
  const isSome = alike.length > 1 && alike.length <= batches.length / 2;
  const recurring = isSome ? (differs < 0 ? ending.length : differs) : 0;
  return batches.map((groups) => {
    const { length } = groups[groups.length - 1];
    if (length % size === 0) return alike.includes(groups) && recurring > 1 ? recurring : 0;
    const training = groups.slice(0, groups.findLastIndex((group) => group.length !== length) + 1);
    const isWhole =
      sum(groups.map((group) => group.length)) % size === 0 &&
      training.slice(1).every((group) => group.length % size === 0);
    return isWhole ? groups.length - training.length : 0;
  });
}

/**
 * TRL keeps one batch's worth of rows. Evaluation adds its own to them, which pushes out the oldest, and writes the
 * step's file again. This gives the batches of training and of evaluation.
 */
export function splitOffEvaluation(all: Piece[][], { remark }: Notes): Piece[][] {
  const batches = all.map(groupsOf);
  const [usual] = bestFirst(
    bucketed(batches.flat(), ({ length }) => length),
    (own) => (own[0].length > 1 ? own.length * own[0].length : 0),
  );
  const size = usual[0].length;
  if (size < 2 || usual.length * size < all.flat().length / 3) return all;
  const counts = evaluated(batches, size);
  return batches.flatMap((groups, at) => {
    if (counts[at] === 0) return [all[at]];
    const training = groups.slice(0, -counts[at]);
    const isBroken = training.length > 0 && training[0].length % size !== 0;
    remark(
      "TRL's evaluation wrote over some steps' files, and pushed out training rows. A group that lost some of its rows is left out.",
    );
    const evaluation = groups
      .slice(-counts[at])
      .flat()
      .map((piece) => ({ ...piece, isEval: true }));
    return [training.slice(isBroken ? 1 : 0).flat(), evaluation].filter(({ length }) => length > 0);
  });
}
