/** What several formats can tell only from many records. */
import { bucketed } from '../../core/lists';
import { maximum, minimum, sum } from '../../core/math';
import { turnsOf } from '../../core/rollout';
import type { Notes, Piece } from './format';
import { amended } from './pieces';

/** An asynchronous trainer may log a group's rollouts at several steps. The group lies at the first. */
export function atFirstStep(pieces: Piece[]): Piece[] {
  const steps = new Map<Piece, number>();
  for (const group of bucketed(pieces, ({ scope, group }) => `${scope}\n${group}`)) {
    const first = minimum(group.map(({ step }) => step ?? Infinity));
    for (const piece of group) if (piece.step !== undefined && piece.step !== first) steps.set(piece, first);
  }
  return pieces.map((piece) => (steps.has(piece) ? { ...piece, step: steps.get(piece) } : piece));
}

const SHORTEST_CAP = 32;

/** The greatest length, if far more rollouts have it than have any that is near. */
function capOf(lengths: number[]): number | undefined {
  const cap = maximum(lengths);
  const near = bucketed(
    lengths.filter((length) => length > 0.8 * cap && length < cap),
    (length) => length,
  );
  const count = lengths.filter((length) => length === cap).length;
  return cap >= SHORTEST_CAP &&
    count >
      2 *
        maximum(
          near.map(({ length }) => length),
          1,
        )
    ? cap
    : undefined;
}

/** For logs that count tokens and give no stop reason. The limit may be on the reply, or on `total`, the field with the whole length. */
export function withCap(pieces: Piece[], total: string, { remark }: Notes): Piece[] {
  const measures = [
    ({ rollout }: Piece) => (rollout.tokensEstimated ? 0 : sum(turnsOf(rollout).map(({ tokens }) => tokens))),
    ({ rollout }: Piece) => Number(rollout.fields?.[total]) || 0,
  ];
  for (const lengthOf of measures) {
    const cap = capOf(pieces.map(lengthOf));
    if (cap === undefined) continue;
    remark(
      `The log gives no stop reasons. Lengths pile up at ${cap} tokens, so rollouts of that length count as cut short.`,
    );
    return pieces.map((piece) => (lengthOf(piece) === cap ? amended(piece, { stop: 'truncated' }) : piece));
  }
  return pieces;
}
