/** Which files of a folder are worth opening, and in what order. Light enough for the page's own thread. */
export const PACKED = /\.(gz|zstd?|zip)$/i;
const LOG_NAME = /(\.(jsonl?|ndjson|parquet|csv|tsv|eval|traj)(\.(gz|zstd?|zip))?|(^|\/)reward\.txt)$/i;

export function mayBeLog(path: string): boolean {
  return LOG_NAME.test(path) && !/(^|\/)\.[^/]*$/.test(path);
}

/** With its final slash. */
export const folderOf = (path: string): string => path.replace(/[^/]*$/, '');

const collator = new Intl.Collator('en', { numeric: true });

/** By number, so that 2.jsonl comes before 10.jsonl. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return collator.compare(a.path, b.path);
}

const NAMED = 10;

/** Counts and names files that were not read. */
export function passedOver(paths: string[], reason: string): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > NAMED ? `, and ${paths.length - NAMED} more` : '';
  const count = paths.length === 1 ? '1 file was' : `${paths.length} files were`;
  return [`${count} passed over (${reason}): ${paths.slice(0, NAMED).join(', ')}${more}.`];
}
