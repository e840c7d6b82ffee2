/** Which files may share a group: the shards of one run do, and two runs in one folder do not. */
import { bucketed, runsOf } from '../../core/lists';
import { folderOf } from './folders';
import type { Notes, Piece } from './format';
import { byFile } from './pieces';

const RANK =
  /(?<![a-z])(rank|shard|worker|part|chunk|gpu|node|proc|process|replica|actor|host|dp)[_.-]?\d+/gi;
const RUN = /(?<![a-z])(run|seed|attempt|try|trial|exp|v|epoch|iter|step|restart|resumed?)[_.-]?\d/i;
const COMPARED = 2000;

const nameOf = (file: Piece[]): string => file[0].path.slice(folderOf(file[0].path).length);
const areAlike = (values: unknown[]): boolean => new Set(values).size === 1;

/** The files that have a step and group of another, and whether such groups mostly have one prompt. */
function overlapOf(files: Piece[][]): { sharing: Piece[][]; agrees: boolean } {
  const seen = new Map<string, [Piece[], number]>();
  const sharing = new Set<Piece[]>();
  let agreement = 0;
  for (const file of files.length > 1 ? files : []) {
    const compared = [...file.slice(0, COMPARED), ...file.slice(COMPARED).slice(-COMPARED)];
    for (const [{ step, group, opening }] of runsOf(
      compared,
      (piece) => `${piece.step} ${piece.group ?? piece.opening}`,
    )) {
      const key = `${step} ${group ?? opening}`;
      const [other, prompt] = seen.get(key) ?? seen.set(key, [file, opening]).get(key)!;
      if (other === file) continue;
      sharing.add(other).add(file);
      agreement += prompt === opening ? 1 : -1;
    }
  }
  return { sharing: [...sharing], agrees: agreement >= 0 };
}

/** Shards begin at one step, where a restart's file begins later. */
function lookLikeShards(files: Piece[][], isGroupPicked: boolean): boolean {
  if (files[0][0].step === undefined || !areAlike(files.map(([{ step }]) => step))) return false;
  const names = files.map(nameOf);
  const ranks = new Set(files.map(([{ rollout }]) => rollout.fields?.rank));
  const isNumbered = areAlike(names.map((name) => name.replace(/\d+/g, '')));
  return ranks.size === files.length || ((isGroupPicked || isNumbered) && !RUN.test(names[0]));
}

/** By path, the scope of each file that shares its groups with others. */
export function sharedScopes(pieces: Piece[], { columns, remark }: Notes): Map<string, string> {
  const all = byFile(pieces);
  if (columns.files) return new Map(all.map(([{ path }]) => [path, columns.files === 'apart' ? path : '']));
  const scopes = new Map<string, string>();
  const files = all.filter(([{ scope, path, isWhole }]) => scope === path && !isWhole);
  const share = (own: Piece[][], scope: string): void => own.forEach(([{ path }]) => scopes.set(path, scope));
  const listed = (own: Piece[][]): string =>
    `${own[0][0].path}${own.length > 2 ? `, ${own[1][0].path} and ${own.length - 2} more` : ` and ${own[1][0].path}`}`;
  const join = (own: Piece[][], scope: string, sharing: Piece[][]): void => {
    share(own, scope);
    if (sharing.length > 0)
      remark(`${listed(sharing)} have groups in common, and were taken for shards of one run.`, [
        { files: 'apart' },
      ]);
  };

  // A file for each rollout.
  const isLone = (file: Piece[]): boolean => file.length === 1;
  share(
    files.every(isLone) && files.length > 1
      ? files
      : files.filter((file) => isLone(file) && /\.json$/i.test(file[0].path)),
    '',
  );

  const left = (): Piece[][] => files.filter(([{ path }]) => !scopes.has(path));
  const unranked = ([{ path }]: Piece[]): string => path.replace(RANK, '$1');
  for (const kin of bucketed(left(), unranked)) {
    if (unranked(kin[0]) === kin[0][0].path) continue;
    const { sharing, agrees } = overlapOf(kin);
    // Ranks that each count their groups from 0 have the same names for other prompts.
    if (agrees) join(kin, unranked(kin[0]), sharing);
  }
  for (const neighbours of bucketed(left(), ([{ path }]) => folderOf(path))) {
    const { sharing, agrees } = overlapOf(neighbours);
    if (sharing.length === 0 || !agrees) continue;
    if (sharing.length === neighbours.length && lookLikeShards(sharing, columns.group !== undefined))
      join(sharing, neighbours[0][0].path, sharing);
    else
      remark(`${listed(sharing)} have groups in common, and were kept apart, as separate runs or attempts.`, [
        { files: 'together' },
      ]);
  }
  return scopes;
}
