/** Rows that are turns, where no id of a usual name says of which rollout, or where that id is used again. */
import { bucketed, runsOf } from '../../core/lists';
import { minimum } from '../../core/math';
import type { Fields } from '../../core/rollout';
import { stepInName, type Notes, type Piece } from './format';
import { byFile } from './pieces';
import { BATCHES, DONE, STEPS, TURNS } from './names';
import { toNumber } from './values';

const ID =
  /(^|[._ -])(id|uid|uuid|idx|index|no|num|env|episode|game|sample|worker|seed|traj|run|attempt|trial)$/i;
const MOST_IDS = 8;
const OTHER_STEPS = [...STEPS.filter((name) => name !== 'step'), ...BATCHES];

const fieldsOf = (piece: Piece): Fields => piece.rollout.fields ?? {};
const numberIn = (piece: Piece, name: string): number | undefined => toNumber(fieldsOf(piece)[name]);
const idsOf = (piece: Piece): string[] =>
  Object.keys(fieldsOf(piece)).filter((name) => ID.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_')));
const isMost = <Item>(items: Item[], test: (item: Item) => unknown): boolean =>
  items.filter(test).length > items.length / 2;

/** The rows as rollouts, if under each id the counter only ever goes up by one or starts again. */
function chainsBy(rows: Piece[], counter: string, idOf: (piece: Piece) => unknown): Piece[][] | undefined {
  const start = minimum(rows.slice(0, 200).map((row) => numberIn(row, counter) ?? Infinity));
  if (start !== 0 && start !== 1) return undefined;
  const open = new Map<unknown, Piece[]>();
  const chains: Piece[][] = [];
  let strays = 0;
  for (const [at, row] of rows.entries()) {
    const [count, id] = [numberIn(row, counter), `${row.group} ${idOf(row)}`];
    const chain = open.get(id);
    if (count !== start && chain && count === numberIn(chain[chain.length - 1], counter)! + 1)
      chain.push(row);
    else if (count !== start && ++strays > Math.min(rows.length, at + 200) / 50) return undefined;
    else open.set(id, (chains[chains.length] = [row]));
  }
  return chains.length < rows.length ? chains : undefined;
}

/** A flag such as `done` is off on every row but a rollout's last. */
function endWithFlag(chains: Piece[][]): boolean {
  const flag = DONE.find((name) => name in fieldsOf(chains[0][0]));
  return (
    flag !== undefined &&
    chains.every((chain) => chain.slice(0, -1).every((row) => !toNumber(fieldsOf(row)[flag])))
  );
}

/** Siblings at a training step share their prompt. Rollouts in play soon each see something else. */
function arePlayed(chains: Piece[][]): boolean {
  const later = chains.flatMap((chain) => chain.slice(1).map((row, at) => ({ row, before: chain[at], at })));
  const alone = bucketed(later, ({ row, at }) => `${at} ${row.opening}`).filter(({ length }) => length === 1);
  return (
    chains.length > 1 &&
    isMost(chains, ({ length }) => length > 1) &&
    isMost(later, ({ row, before }) => row.opening !== before.opening) &&
    alone.length > later.length / 2
  );
}

function asTurns(chains: Piece[][], stepOf: (first: Piece) => number | undefined): Piece[] {
  return chains.flatMap((chain) => {
    const [{ path, row, record, group }, step] = [chain[0], stepOf(chain[0])];
    const rollout = `${path} ${row} ${record}`;
    return chain.map((piece, index) => ({ ...piece, step, group, part: { rollout, index, field: '' } }));
  });
}

/** By a field that counts the turns, and whichever fields tell the rollouts in play apart. */
function byCounter(rows: Piece[], { columns, remark, chose }: Notes): Piece[] | undefined {
  const known = rows[0].part?.field;
  const isNumber = (name: string): boolean => numberIn(rows[0], name) !== undefined;
  const counter = [...TURNS, 't', 'step'].find(isNumber);
  if (counter === undefined) return undefined;
  const singles = idsOf(rows[0])
    .filter((name) => name !== counter)
    .slice(0, MOST_IDS);
  const pairs = singles.flatMap((one, at) => singles.slice(at + 1).map((other) => [one, other]));
  const tried = known ? [[known]] : [[], ...singles.map((name) => [name]), ...pairs];
  const idBy =
    (names: string[]) =>
    (piece: Piece): unknown =>
      known ? piece.part?.rollout : names.map((name) => fieldsOf(piece)[name]).join('\n');
  let doubted: string | undefined;
  for (const names of tried) {
    const chains = chainsBy(rows, counter, idBy(names));
    if (!chains) continue;
    // Ids that are used once, with turns that are numbered, need nothing worked out.
    const ids = bucketed(chains, ([first]) => `${first.step} ${first.group} ${first.part?.rollout}`);
    if (known && counter !== 'step' && ids.length === chains.length) return undefined;
    const startAlike = bucketed(chains, ([first]) => first.opening).length <= chains.length / 2;
    const isSure = columns.rollout !== undefined || counter.startsWith('turn') || endWithFlag(chains);
    if (!isSure && !(arePlayed(chains) && (startAlike || names.length === 0 || known))) {
      if (names.length === 1 && !known && arePlayed(chains)) doubted ??= names[0];
      continue;
    }
    if (names.length === 1) chose({ rollout: names[0] });
    if (columns.rollout === undefined)
      remark(
        `"${counter}" was taken for the number of the turn, and ${names.length > 0 ? `rows with the same ${names.map((name) => `"${name}"`).join(' and ')}` : 'the rows that it counts up'} were joined into one rollout.`,
        [{ rollout: 'none' }],
      );
    const batch = OTHER_STEPS.find(isNumber);
    return asTurns(chains, (first) =>
      counter !== 'step' ? first.step : batch ? numberIn(first, batch) : stepInName(first.path),
    );
  }
  if (doubted)
    remark(
      `"${counter}" counts up under each "${doubted}", so the rows may be turns. Each was taken for a rollout.`,
      [{ rollout: doubted }],
    );
  return undefined;
}

/** By prompts that hold the row before and its reply. */
function byPrompt(rows: Piece[], { remark }: Notes): Piece[] | undefined {
  if (rows[0].part || rows.filter(({ continues }) => continues).length < rows.length / 10) return undefined;
  remark('Rows whose prompt goes on from the row before were joined into one rollout.', [
    { rollout: 'none' },
  ]);
  let rollouts = 0;
  return asTurns(
    runsOf(rows, ({ continues }) => (continues ? rollouts : ++rollouts)),
    ({ step }) => step,
  );
}

/** Most rows are not `done`, yet nothing shows which belong together. */
function unjoined(rows: Piece[], { remark }: Notes): Piece[] {
  const flag = DONE.find((name) => name in fieldsOf(rows[0]));
  if (flag && !rows[0].part && rows.filter((row) => numberIn(row, flag) === 0).length >= rows.length / 2)
    remark(
      `Most rows are not "${flag}", so they may be turns, but each was taken for a rollout. Pick the field that names the rollout under Fields (--rollout).`,
      idsOf(rows[0])
        .slice(0, 3)
        .map((rollout) => ({ rollout })),
    );
  return rows;
}

export function withChains(pieces: Piece[], notes: Notes): Piece[] {
  if (notes.columns.rollout === 'none') return pieces;
  const files = byFile(pieces);
  const chained = files.map((rows) =>
    rows[0].part && rows[0].part.field === undefined
      ? rows
      : (byCounter(rows, notes) ?? byPrompt(rows, notes) ?? unjoined(rows, notes)),
  );
  return chained.every((rows, at) => rows === files[at]) ? pieces : chained.flat();
}
