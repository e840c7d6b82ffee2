/** Results in the browser's storage, a row for each part. Apart from the saved runs, so that an older tab can still open those. */
import Dexie, { type Table } from 'dexie';

interface Row {
  key: string;
  part: string;
  value: unknown;
  /** When it was saved, and its size in bytes. Only a row that can be measured again has this, and only such a row is dropped. */
  cached?: [number, number];
}

const MOST_CACHED = 256 * 2 ** 20;
/** A row counts as at least this, which bounds their number too. */
const ROW_BYTES = 4096;

const database = new Dexie('credit-lab-results') as Dexie & { parts: Table<Row, [string, string]> };
database.version(1).stores({ parts: '[key+part], key, cached' });

function bytesOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value === 'string') return value.length;
  return Object.values(value ?? 0).reduce((total: number, field) => total + bytesOf(field), 8);
}

async function dropOldest(): Promise<void> {
  let total = 0;
  const newestFirst = (await database.parts.orderBy('cached').reverse().keys()) as unknown as [
    number,
    number,
  ][];
  const first = newestFirst.find(([, bytes]) => (total += bytes) > MOST_CACHED);
  if (first) await database.parts.where('cached').belowOrEqual(first).delete();
}

export async function load(key: string): Promise<Record<string, unknown>> {
  const rows = await database.parts.where('key').equals(key).toArray();
  return Object.fromEntries(rows.map(({ part, value }) => [part, value]));
}

export async function save(key: string, parts: Record<string, unknown>, isCache: boolean): Promise<void> {
  await database.parts.bulkPut(
    Object.entries(parts).map(([part, value]): Row => {
      const row = { key, part, value };
      return isCache ? { ...row, cached: [Date.now(), ROW_BYTES + bytesOf(value)] } : row;
    }),
  );
}

export async function remove(key: string): Promise<void> {
  await database.parts.where('key').equals(key).delete();
}

// Once a visit. Where storage is denied, the first save says so.
dropOldest().catch(() => undefined);
