/** Which files of a folder are worth opening, and in what order. Light enough for the page's own thread. */
const LOG_NAME = /(\.(jsonl?|ndjson|parquet|csv|tsv)|\/reward\.txt)$/i;

export function mayBeLog(path: string): boolean {
  return LOG_NAME.test(path) && !/(^|\/)\.[^/]*$/.test(path);
}

const collator = new Intl.Collator('en', { numeric: true });

/** By number, so that 2.jsonl comes before 10.jsonl. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return collator.compare(a.path, b.path);
}
