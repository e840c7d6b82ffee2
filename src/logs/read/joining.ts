/** Rows that are the turns of one rollout: which they are, and the rollout that they make. */
import { bucketed } from '../../core/lists';
import { rolloutReward, turnsOf, type Episode, type Rollout, type Turn } from '../../core/rollout';
import { hasRepeatingTail } from './repeats';
import type { Columns, Notes, Piece } from './format';
import { isStandIn } from './messages';
import { ENDED_IN_ERROR } from './pieces';

/** The pieces of one rollout, in order. */
export interface Joined {
  pieces: Piece[];
  step?: number;
}

export type RowRewards = NonNullable<Columns['rowRewards']>;

/** How many of `later`'s first turns repeat the last of `earlier`. Its own last turn is always new. */
function overlapOf(earlier: readonly Turn[], later: readonly Turn[]): number {
  for (let count = Math.min(earlier.length, later.length - 1); count > 0; count--) {
    let same = 0;
    while (same < count && later[same].action === earlier[earlier.length - count + same].action) same++;
    if (same === count) return count;
  }
  return 0;
}

const continues = (earlier: Piece, later: Piece): boolean => {
  const [before, after] = [turnsOf(earlier.rollout), turnsOf(later.rollout)];
  return after.length > before.length && overlapOf(before, after) === before.length;
};

/** The share of neighbours in these buckets that pass a test. */
function shareOfPairs(buckets: Piece[][], test: (earlier: Piece, later: Piece) => boolean): number {
  const passed = buckets.flatMap((rows) => rows.slice(1).map((row, index) => test(rows[index], row)));
  return passed.filter(Boolean).length / passed.length;
}

/** Siblings start alike and then part. A rollout's turns go on from each other, or at least see something new. */
function lookLikeTurns(buckets: Piece[][]): boolean {
  if (shareOfPairs(buckets, continues) > 0.5) return true;
  // With no group, an id such as 0 or 1 may only count the siblings of each prompt.
  const mayCount = buckets.every(
    ([{ group, part }]) => group === undefined && /^\d{1,3}$/.test(part!.rollout),
  );
  return !mayCount && shareOfPairs(buckets, (earlier, later) => earlier.opening !== later.opening) > 0.5;
}

const areDistinct = (values: unknown[]): boolean =>
  !values.includes(undefined) && new Set(values).size === values.length;
const several = (buckets: Piece[][]): Piece[][] => buckets.filter(({ length }) => length > 1);
const idOf = ({ scope, group, part, again, isEval }: Piece): string =>
  `${scope}\n${group}\n${again}\n${isEval}\n${part!.rollout}`;

/** `step` is a turn's number when each id's steps count up from 0 or 1, and its rows look like turns. */
export function stepCountsTurns(parts: Piece[]): boolean {
  if (parts.some(({ part, step }) => part!.index !== undefined || step === undefined)) return false;
  const all = bucketed(parts, idOf).map((rows) => rows.toSorted((a, b) => a.step! - b.step!));
  const counts = (rows: Piece[]): boolean =>
    rows[0].step! <= 1 && rows.every(({ step }, index) => step === rows[0].step! + index);
  return several(all).length > 0 && all.every(counts) && lookLikeTurns(several(all));
}

/** Rows with an id whose meaning the format does not vouch for. */
function joinLoosely(parts: Piece[], { columns, remark, chose }: Notes): Joined[] {
  const { field } = parts[0].part!;
  const byTurn = stepCountsTurns(parts);
  const order = ({ part, step }: Piece): number => (byTurn ? step! : (part!.index ?? 0));
  const buckets = bucketed(parts, (piece) => (byTurn ? idOf(piece) : `${piece.step}\n${idOf(piece)}`));
  for (const rows of buckets) rows.sort((a, b) => order(a) - order(b));
  const shared = several(buckets);
  const isNumbered = parts.every(({ part }) => part!.index !== undefined);
  const joins =
    columns.rollout !== undefined ||
    byTurn ||
    (isNumbered
      ? shared.filter((rows) => areDistinct(rows.map(order))).length >= shared.length / 2
      : lookLikeTurns(shared));
  if (shared.length === 0 || !joins) {
    if (shared.length > 0)
      remark(
        `Some rows share a "${field}", but do not look like the turns of one rollout, so each counts as a rollout.`,
        [{ rollout: field }],
      );
    return parts.map((piece) => ({ pieces: [piece], step: piece.step }));
  }
  chose({ rollout: field });
  if (columns.rollout === undefined || byTurn)
    remark(
      `Rows with the same "${field}" were joined into one rollout${byTurn ? ', and "step" was taken for the number of the turn' : ''}.`,
      [{ rollout: 'none' }],
    );
  return buckets.map((pieces) => ({ pieces, step: byTurn ? undefined : pieces[0].step }));
}

function joinSurely(parts: Piece[], { remark }: Notes): Joined[] {
  return bucketed(parts, (piece) => `${piece.step}\n${idOf(piece)}`).map((rows) => {
    const pieces = bucketed(rows, (piece) => piece.part!.index ?? piece).map(([first]) => first);
    if (pieces.length < rows.length)
      remark('Records that repeat an earlier one of their rollout were skipped.');
    return { pieces: pieces.sort((a, b) => (a.part!.index ?? 0) - (b.part!.index ?? 0)), step: rows[0].step };
  });
}

/** Trainers that log a row a turn either copy the rollout's reward to every row, or give each its own. */
function rowRewardsOf(joined: Joined[], { columns, remark, chose }: Notes): RowRewards {
  const rewards = several(joined.map(({ pieces }) => pieces)).map((pieces) =>
    pieces.flatMap(({ rollout }) => rolloutReward(rollout) ?? []),
  );
  if (columns.rowRewards || rewards.length === 0) return columns.rowRewards ?? 'last';
  const rowRewards = rewards.every((own) => own.every((reward) => reward === own[0])) ? 'last' : 'sum';
  chose({ rowRewards });
  // Where only the last row earns anything, both ways agree.
  if (rewards.every((own) => own.slice(0, -1).every((reward) => reward === 0))) return rowRewards;
  remark(
    rowRewards === 'last'
      ? 'The rows of a rollout all have the same reward, so it counts once.'
      : "The rows of a rollout differ in reward, so each is taken for its turn's own, and they add up.",
    [{ rowRewards: rowRewards === 'last' ? 'sum' : 'last' }],
  );
  return rowRewards;
}

/** The rollouts that some pieces make, by each one's first piece. A piece that is whole has no entry. */
export function joinParts(
  pieces: Piece[],
  notes: Notes,
): { byFirst: Map<Piece, Joined>; rowRewards: RowRewards } {
  const kinds = bucketed(
    pieces.filter(({ part }) => part),
    ({ part }) => part!.field,
  );
  const joined = kinds.map((parts) => (parts[0].part!.field ? joinLoosely : joinSurely)(parts, notes));
  const loose = joined.filter((_, kind) => kinds[kind][0].part!.field !== undefined).flat();
  return {
    byFirst: new Map(joined.flat().map((one) => [one.pieces[0], one])),
    rowRewards: rowRewardsOf(loose, notes),
  };
}

/** A row's prompt may be the whole dialogue so far, of which only the end is new. */
function newsIn(observation: string, before: string, { action }: Turn): string {
  const said =
    before && action && observation.startsWith(before.slice(0, -20))
      ? observation.indexOf(action, before.length - 20)
      : -1;
  return said < 0 ? observation : observation.slice(said + action.length).trim();
}

/** Works alike on rows with their text and on their skeletons. `repeatsHistory` is for rows that may each hold the earlier turns too. */
export function joinRows(rows: Rollout[], repeatsHistory: boolean, rowRewards: RowRewards): Rollout {
  if (rows.length === 1) return rows[0];
  const scored = rows.findLast(({ unscored }) => unscored === undefined);
  const failed = rows.find(({ unscored }) => unscored?.startsWith(ENDED_IN_ERROR));
  const deciding = failed ?? (repeatsHistory ? scored : undefined) ?? rows[rows.length - 1];
  const turns: Turn[] = [];
  let prompt = '';
  /** What rows in which the agent does not speak have shown it since its last turn. */
  let shown: string[] = [];
  for (const row of rows) {
    const own = turnsOf(row);
    const earns =
      deciding.unscored === undefined && (row === deciding || (repeatsHistory && rowRewards === 'sum'));
    const fresh = own
      .slice(repeatsHistory ? overlapOf(turns, own) : 0)
      .map((turn) => (earns ? turn : { ...turn, reward: {} }));
    const last = turns.at(-1);
    if (last && fresh.length === own.length)
      fresh[0] = { ...fresh[0], observation: newsIn(own[0].observation, prompt, last) };
    prompt = own[0].observation;
    for (const turn of fresh) {
      if (turn.observation) shown.push(turn.observation);
      if (isStandIn(turn) && !earns && (turns.length > 0 || row !== rows.at(-1))) continue;
      turns.push({ ...turn, observation: shown.join('\n\n') });
      shown = [];
    }
  }
  const [first, end] = [rows[0].episodes[0], rows[rows.length - 1].episodes[0]];
  const episode: Episode = {
    ...end,
    turns,
    ...(shown.length > 0 && { closing: shown.join('\n\n') }),
    ...(first.rules !== undefined && { rules: first.rules }),
    ...(failed && { stop: 'service-error' }),
  };
  if (episode.repeats === false) episode.repeats = hasRepeatingTail(episode);
  return {
    ...deciding,
    ...(rows.some(({ tokensEstimated }) => tokensEstimated) && { tokensEstimated: true }),
    fields: Object.assign({}, ...rows.map(({ fields }) => fields)),
    episodes: [episode],
  };
}
