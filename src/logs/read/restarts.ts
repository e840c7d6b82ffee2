/** A run that restarts from a checkpoint logs some steps again. Each attempt had baselines of its own. */
import { bucketed, runsOf } from '../../core/lists';
import { maximum, minimum } from '../../core/math';
import type { Notes, Piece } from './format';
import { amended, byFile } from './pieces';

const taskOf = ({ group, opening }: Piece): string | number => group ?? opening;

/** A step that is logged again at once shows only by its first two groups coming again. */
function cutWhereRedone(batch: Piece[]): Piece[][] {
  const first = taskOf(batch[0]);
  if (!batch.some((piece, at) => at > 0 && taskOf(piece) === first && taskOf(batch[at - 1]) !== first))
    return [batch];
  const groups = runsOf(batch, taskOf);
  const again = groups.findIndex(
    ([piece], at) =>
      at > 1 &&
      taskOf(piece) === taskOf(batch[0]) &&
      groups[at + 1] &&
      taskOf(groups[at + 1][0]) === taskOf(groups[1][0]),
  );
  return again < 0 || groups[0].length < 2
    ? [batch]
    : [groups.slice(0, again).flat(), groups.slice(again).flat()];
}

/** What one writer logged, as attempts, each a list of batches. Steps that often go back are only out of order. */
function attemptsIn(pieces: Piece[]): Piece[][][] {
  const steps = runsOf(pieces, ({ step }) => step);
  const cut = steps.map(cutWhereRedone);
  const batches = cut.filter(({ length }) => length > 1).length <= steps.length / 4 ? cut.flat() : steps;
  const goesBack = (at: number): boolean => at > 0 && batches[at][0].step! <= batches[at - 1][0].step!;
  const falls = [...batches.keys()].filter(goesBack).length;
  if (falls === 0 || falls > Math.max(1, batches.length / 3.5)) return [batches];
  const usual = batches.map(({ length }) => length).sort((a, b) => a - b)[batches.length >> 1];
  if (usual < 2) return [batches];
  const attempts: Piece[][][] = [[]];
  const logged = new Set<number | undefined>();
  batches.forEach((batch, at) => {
    // A few late rollouts of an earlier step are no restart, unless the rest is still to be written.
    const isWhole = batch.length > usual / 2 || at === batches.length - 1;
    const goesOn = at === batches.length - 1 || batches[at + 1][0].step! > batch[0].step!;
    if (goesBack(at) && isWhole && goesOn && logged.has(batch[0].step)) attempts.push([]);
    attempts[attempts.length - 1].push(batch);
    logged.add(batch[0].step);
  });
  return attempts;
}

export function withAttempts(pieces: Piece[], { columns, remark }: Notes): Piece[] {
  if (columns.oneAttempt) return pieces;
  const marked = new Map<Piece, Piece>();
  const repeated = new Set<number>();
  const writers = byFile(pieces).flatMap((file) => {
    const trained = file.filter(({ step, isEval }) => step !== undefined && !isEval);
    return file[0].rollout.fields?.rank === undefined
      ? [trained]
      : bucketed(trained, ({ rollout }) => rollout.fields?.rank);
  });
  for (const attempts of writers.map(attemptsIn)) {
    const times = new Map<number, number>();
    const tasks = new Set<string>();
    const keyOf = (piece: Piece): string => `${piece.step} ${taskOf(piece)}`;
    // A log that is in order of task goes through the same steps again, but never with the same task.
    const spans = new Set(attempts.map((own) => `${own[0]?.[0].step} ${own.at(-1)?.[0].step}`));
    const isRedone = (own: Piece[][]): boolean => {
      const keys = own.flat().map(keyOf);
      const isKnown = keys.some((key) => tasks.has(key));
      for (const key of keys) tasks.add(key);
      return isKnown;
    };
    if (attempts.length < 2 || (spans.size === 1 && !attempts.some(isRedone))) continue;
    attempts.forEach((batches, attempt) => {
      for (const batch of bucketed(batches.flat(), ({ step }) => step)) {
        const step = batch[0].step!;
        const again = times.get(step) ?? 0;
        times.set(step, again + 1);
        if (again > 0) repeated.add(step);
        for (const piece of batch)
          marked.set(piece, { ...amended(piece, { fields: { attempt_id: attempt + 1 } }), again });
      }
    });
  }
  if (repeated.size === 0) return pieces;
  const [first, last] = [minimum([...repeated]), maximum([...repeated])];
  remark(
    `${first === last ? `Step ${first} is` : `Steps ${first}–${last} are`} logged more than once, as after a restart from a checkpoint. Each attempt keeps its own groups, and the filter attempt_id=2 shows the second.`,
    [{ oneAttempt: true }],
  );
  return pieces.map((piece) => marked.get(piece) ?? piece);
}
