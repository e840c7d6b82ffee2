/** Where the files of a log come from, for the worker that reads them. */
import { InputError } from '../core/errors';
import { bytesOf, type LogFile } from '../logs/read/containers/content';
import type { Followed } from '../logs/read/following';

/** Files that the user chose, one that the site holds, or those that `credit-lab view` serves, at an address with its token. */
export type LogSource = { files: LogFile[]; others?: string[] } | { shipped: string } | { followed: string };

async function fetched(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  if (response.ok) return response;
  // An InputError is the fault of one file, which is then skipped until it changes.
  const Fault = response.status === 404 ? InputError : Error;
  throw new Fault(`The server answered ${response.status}. ${(await response.text()).slice(0, 200)}`);
}

export async function filesOf(
  source: LogSource,
): Promise<{ files: LogFile[]; others?: string[]; name?: string }> {
  if ('files' in source) return source;
  if ('shipped' in source)
    return {
      files: [
        { path: source.shipped.split('/').at(-1)!, blob: await (await fetched(source.shipped)).blob() },
      ],
    };
  const { name, files, others }: Followed = await (await fetched(source.followed)).json();
  const fileOf = ({ path, size, modified }: Followed['files'][number]): LogFile => ({
    path,
    modified,
    blob: {
      size,
      slice: (start, end) => ({
        arrayBuffer: async () =>
          (
            await fetched(
              `${source.followed}&${new URLSearchParams({ path, start: `${start}`, end: `${end}` })}`,
            )
          ).arrayBuffer(),
      }),
    },
  });
  return { name, others, files: files.map(fileOf) };
}

const WAIT_MS = 1000;
const LONGEST_FIRST_LINE = 2 ** 20;

/** A followed run may not have finished its first line yet. */
async function hasBegun({ path, blob }: LogFile): Promise<boolean> {
  if (blob.size === 0 || blob.size > LONGEST_FIRST_LINE || !/\.(jsonl|ndjson)$/i.test(path))
    return blob.size > 0;
  const bytes = await bytesOf(blob);
  return bytes.includes(10) || bytes.at(-1) === 125;
}

export async function firstFilesOf(source: LogSource): ReturnType<typeof filesOf> {
  for (;;) {
    const found = await filesOf(source);
    if (!('followed' in source)) return found;
    for (const file of found.files) if (await hasBegun(file)) return found;
    await new Promise((resume) => setTimeout(resume, WAIT_MS));
  }
}
