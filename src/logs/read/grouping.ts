/** From pieces to groups, in order of first appearance. */
import { bucketed } from '../../core/lists';
import { turnsOf, type Group, type Rollout } from '../../core/rollout';
import type { Notes, Piece } from './format';
import { joinParts, joinRows, stepCountsTurns, type RowRewards } from './joining';
import { isStandIn } from './messages';
import { withAmendment, withScore } from './pieces';
import { withAttempts } from './restarts';
import { sharedScopes } from './shards';
import { areFamilies, rivalIds } from './tasks';
import { hashOf } from './values';

export interface Gathered {
  /** Without its text. */
  group: Group;
  /** Stays the same as the log grows, which neither its place nor its name does. */
  key: string;
  /** By rollout: its piece, or all of them. */
  pieces: (Piece | Piece[])[];
}

export interface Grouping {
  gathered: Gathered[];
  rowRewards: RowRewards;
}

/** `rolloutIn` gives a piece's rollout, with its text or without. */
export function rolloutFrom(
  own: Piece | Piece[],
  rowRewards: RowRewards,
  rolloutIn: (piece: Piece) => Rollout,
): Rollout {
  if (Array.isArray(own)) {
    const rows = own.map((piece) => rolloutFrom(piece, rowRewards, rolloutIn));
    return joinRows(rows, own[0].part!.field !== undefined, rowRewards);
  }
  const scored = own.score === undefined ? rolloutIn(own) : withScore(rolloutIn(own), own.score);
  return own.amendment ? withAmendment(scored, own.amendment) : scored;
}

/** Names that several groups share get their step in front, and then their file. */
function nameApart(gathered: Gathered[]): void {
  const scopeOf = ({ pieces: [own] }: Gathered): string => (Array.isArray(own) ? own[0] : own).path;
  for (const prefixOf of [({ group }: Gathered) => group.step, scopeOf]) {
    const uses = new Map<string, number>();
    for (const { group } of gathered) uses.set(group.id, (uses.get(group.id) ?? 0) + 1);
    for (const one of gathered) {
      const prefix = prefixOf(one);
      if (uses.get(one.group.id)! > 1 && prefix !== undefined) one.group.id = `${prefix}/${one.group.id}`;
    }
  }
}

/** Where each message is a row, the prompt is that of all the rows before the agent's first. */
function openingOf(rows: Piece[]): number {
  const spoken = rows.findIndex(({ rollout }) => !turnsOf(rollout).every(isStandIn));
  return spoken > 1
    ? hashOf(
        rows
          .slice(0, spoken)
          .map(({ opening }) => opening)
          .join(),
      )
    : rows[0].opening;
}

const liesWith = (a: Piece, b: Piece): boolean =>
  a.group === b.group &&
  a.opening === b.opening &&
  a.step === b.step &&
  a.path === b.path &&
  a.scope === b.scope &&
  a.again === b.again &&
  a.isEval === b.isEval;

const skeletonIn = ({ rollout }: Piece): Rollout => rollout;

export function gather(given: Piece[], notes: Notes): Grouping {
  const loose = given.filter(({ part }) => part?.field);
  const pieces = loose.length > 0 && stepCountsTurns(loose) ? given : withAttempts(given, notes);
  const { byFirst, rowRewards } = joinParts(pieces, notes);
  // A piece stands for each rollout.
  const rowsOf = new Map<Piece, Piece[]>();
  const heads: Piece[] = [];
  for (const piece of pieces) {
    const joined = piece.part && byFirst.get(piece);
    if (!piece.part || (joined?.pieces.length === 1 && joined.step === piece.step)) heads.push(piece);
    else if (joined) {
      heads.push({ ...piece, step: joined.step, opening: openingOf(joined.pieces) });
      rowsOf.set(heads[heads.length - 1], joined.pieces);
    }
  }

  const scopes = sharedScopes(heads, notes);
  const keyOf = ({ path, scope, step, group, opening, again, isEval }: Piece): string =>
    `${scopes.get(path) ?? scope}\n${step}\n${group === undefined ? `:${opening}` : `=${group}`}${again ? `\n@${again}` : ''}${isEval ? '\neval' : ''}`;
  // Siblings mostly lie together, and then share one key.
  let last = { piece: heads[0], key: keyOf(heads[0]) };
  const groups = bucketed(heads, (piece) => {
    if (!liesWith(piece, last.piece)) last = { piece, key: keyOf(piece) };
    return last.key;
  });
  const named = groups.filter(([{ groupField }]) => groupField);
  const isSplit = named.length > 0 && areFamilies(named, named[0][0].groupField!, notes);
  const unnamed = groups.filter(([{ group }]) => group === undefined);
  if (unnamed.length > 0 && notes.columns.group !== 'none')
    notes.remark(
      'The groups are a guess: where no field names the task, rollouts with the same opening prompt were put together. Tasks that share a prompt would merge. Pick the field that names the task under Fields (--group).',
      rivalIds(unnamed).map((group) => ({ group })),
    );

  let prompts = 0;
  const gatheredOf = (own: Piece[], variant?: number): Gathered => {
    const [first] = own;
    const { step, environment, again, isEval, opening } = first;
    const name =
      first.group === undefined
        ? `prompt ${++prompts}`
        : variant === undefined
          ? first.group
          : `${first.group} #${variant + 1}`;
    const rows = own.map((head) => rowsOf.get(head) ?? head);
    const group: Group = {
      id: `${isEval ? 'eval ' : ''}${name}${again ? `@${again}` : ''}`,
      rollouts: rows.map((one) => rolloutFrom(one, rowRewards, skeletonIn)),
      task: (variant === undefined ? first.task : undefined) ?? `prompt-${opening.toString(36).slice(0, 6)}`,
    };
    if (step !== undefined) group.step = step;
    if (environment !== undefined) group.environment = environment;
    return { group, key: hashOf(keyOf(own[0]) + (variant ? `\n${opening}` : '')).toString(36), pieces: rows };
  };
  const gathered = groups.flatMap((own) =>
    isSplit && own[0].groupField ? bucketed(own, ({ opening }) => opening).map(gatheredOf) : gatheredOf(own),
  );
  nameApart(gathered);
  return { gathered, rowRewards };
}
